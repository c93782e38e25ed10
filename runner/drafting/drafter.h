#pragma once

#include "faultline/v1/draft.pb.h"
#include "runner/drafting/model_options.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// Does a draft task: asks the model once, and reviews its answer. Nothing of the answer is run. One
// that breaks the rules is no error, but a draft with a `problem`. Thread-safe.
absl::StatusOr<v1::Draft> DraftTest(SourceManager& sources, const ModelOptions& model,
                                    const TaskContext& context, const v1::Repository& repository,
                                    v1::DraftTask task);

}  // namespace faultline::runner
