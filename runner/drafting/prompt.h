// Writes the prompt that asks a language model to draft a regression test.
#pragma once

#include "faultline/v1/draft.pb.h"
#include "runner/drafting/model.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// Returns everything that the model is shown: the incident (the report of the bug), the fix,
// example tests and the model's earlier drafts. Each section has a size limit, beyond which files
// are listed by name only.
absl::StatusOr<Prompt> WritePrompt(SourceRepository& source, const v1::DraftTask& task);

}  // namespace faultline::runner
