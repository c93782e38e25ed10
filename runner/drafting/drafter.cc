#include "runner/drafting/drafter.h"

#include "runner/drafting/answer.h"
#include "runner/drafting/model.h"
#include "runner/drafting/prompt.h"
#include "runner/drafting/review.h"
#include "runner/task/errors.h"

namespace faultline::runner {
namespace {

absl::StatusOr<v1::Draft> DraftFrom(const std::string& answer, SourceRepository& source,
                                    const git::Id& fix_tree, const v1::DraftTask& task) {
  ASSIGN_OR_RETURN(DraftFiles files, ParseAnswer(answer));
  return ReviewDraft(source, fix_tree, task, std::move(files));
}

}  // namespace

absl::StatusOr<v1::Draft> DraftTest(SourceManager& sources, const ModelOptions& model,
                                    const TaskContext& context, const v1::Repository& repository,
                                    v1::DraftTask task) {
  if (model.empty())
    return Declined(BadInput("This runner has no model. --model-api gives it one."));
  if (task.test_command().empty()) *task.mutable_test_command() = task.project().test_command();

  // The model is asked outside the two `sources.Read` calls, since Read may run its callback again
  // and each answer costs money.
  Prompt prompt;
  RETURN_IF_ERROR(sources.Read(context, repository, [&](SourceRepository& source) -> absl::Status {
    ASSIGN_OR_RETURN(prompt, WritePrompt(source, task));
    return absl::OkStatus();
  }));
  ASSIGN_OR_RETURN(const ModelAnswer answer, AskModel(model, prompt, context.stop));

  v1::Draft draft;
  RETURN_IF_ERROR(sources.Read(context, repository, [&](SourceRepository& source) -> absl::Status {
    ASSIGN_OR_RETURN(const git::Commit fix, source.Resolve(task.fix_commit()));
    absl::StatusOr<v1::Draft> reviewed = DraftFrom(answer.text, source, fix.tree, task);
    if (absl::IsInvalidArgument(reviewed.status())) {
      draft.set_problem(MessageOf(reviewed.status()));
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(draft, std::move(reviewed));
    return absl::OkStatus();
  }));
  draft.set_model(answer.model);
  return draft;
}

}  // namespace faultline::runner
