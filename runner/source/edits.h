#pragma once

#include "runner/source/source.h"

namespace faultline::runner {

// Returns the commit's tree with the edits. Bad input if one does not apply exactly.
absl::StatusOr<git::Id> BuildTree(Source& source, const v1::TreeSpec& spec);

}  // namespace faultline::runner
