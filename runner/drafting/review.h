// Checks the files that a language model wrote before they become a draft (a proposed test).
#pragma once

#include "faultline/v1/draft.pb.h"
#include "runner/drafting/answer.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// Checks that a model's files change only tests, add exactly one case, and leave every other case
// unchanged. Derives the test command itself, since a model that chose the command could fake a
// test that fails before the fix and passes on it. Uploads the files if they pass. Otherwise
// returns InvalidArgument, with a message meant for the model.
absl::StatusOr<v1::Draft> ReviewDraft(SourceRepository& source, const git::Id& fix_tree,
                                      const v1::DraftTask& task, DraftFiles files);

}  // namespace faultline::runner
