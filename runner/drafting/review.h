#pragma once

#include "faultline/v1/draft.pb.h"
#include "runner/drafting/answer.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// Holds a model's files to the rules of a draft: test files alone, one new case, and every other
// case as it was. The command is worked out here, as a model that chose it could prove anything.
// Only files that pass are uploaded. Bad input, in words for the model, for those that do not.
absl::StatusOr<v1::Draft> ReviewDraft(SourceRepository& source, const git::Id& fix_tree,
                                      const v1::DraftTask& task, DraftFiles files);

}  // namespace faultline::runner
