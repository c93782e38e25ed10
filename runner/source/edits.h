#pragma once

#include "runner/source/source.h"

namespace faultline::runner {

// Returns the edited tree. Bad input if the edit does not apply exactly.
absl::StatusOr<git::Id> ApplyEdit(Source& source, const git::Id& tree, const v1::Edit& edit);

}  // namespace faultline::runner
