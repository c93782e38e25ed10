#pragma once

#include "faultline/v1/draft.pb.h"
#include "runner/drafting/model.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// All that a model is shown: the incident, the fix, some tests to take after, and what has been
// tried. Each part has a bound, past which files are only named.
absl::StatusOr<Prompt> WritePrompt(SourceRepository& source, const v1::DraftTask& task);

}  // namespace faultline::runner
