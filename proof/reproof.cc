// Re-proof: does today's test still fail when the fix is undone?
#include <fmt/core.h>

#include <utility>

#include "common/messages.h"
#include "common/text.h"
#include "proof/change.h"
#include "proof/load_check.h"
#include "proof/plans.h"
#include "proof/recall.h"
#include "proof/repeats.h"
#include "proof/subject.h"
#include "proof/wording.h"

namespace faultline::proof {
namespace {

constexpr int kUndoneRuns = 2;

v1::UndoFix UndoOf(const v1::Fix& fix) {
  v1::UndoFix undo;
  undo.set_fix_commit(fix.commit().id());
  undo.set_before_commit(fix.before().id());
  *undo.mutable_source_files() = fix.source_files();
  return undo;
}

const v1::Undo* TryUndo(Planner& planner, const v1::Fix& fix, const v1::Commit& today) {
  v1::InspectTask task;
  task.mutable_try_undo()->set_commit(today.id());
  *task.mutable_try_undo()->mutable_undo() = UndoOf(fix);
  const v1::InspectResult* answer = planner.Inspect("try/undo", std::move(task));
  return answer == nullptr ? nullptr : &answer->undo();
}

Conclusion ControlDidNotPass(const v1::RunResult& control, const v1::Commit& today) {
  if (control.outcome() == v1::OUTCOME_FAILED) {
    return Conclusion::Of(
        v1::VERDICT_SKIPPED,
        fmt::format("The test fails on {} with the fix in place ({}). Make it pass there first.",
                    ShortId(today.id()), Describe(control)));
  }
  // A fault of ours says nothing of the test, so it must not change the test's standing.
  const bool our_fault =
      control.cause() == v1::CAUSE_INFRASTRUCTURE || control.cause() == v1::CAUSE_BAD_TREE;
  return Conclusion::Of(our_fault ? v1::VERDICT_INCONCLUSIVE : v1::VERDICT_SKIPPED,
                        fmt::format("On {} the test did not run ({}). {}", ShortId(today.id()),
                                    Describe(control), Advice(control.cause())));
}

Conclusion Drifted(const v1::Fix& fix, const v1::Undo& undo, v1::Job& findings) {
  const bool conflicts = !undo.conflicts().empty();
  *findings.mutable_drifted_files() = conflicts ? undo.conflicts() : fix.source_files();
  const std::string files = ListSome(ToVector(findings.drifted_files()));

  std::string cause = "The fix changes no source file, so there is nothing to undo.";
  if (conflicts) {
    cause = fmt::format(
        "The fix can no longer be undone in {}: its lines, or those right beside them, were "
        "rewritten, moved or deleted.",
        files);
  } else if (!files.empty()) {
    cause = fmt::format(
        "Undoing the fix changes nothing in {}: it was taken out since, or is not on this branch.",
        files);
  }
  return Conclusion::Of(
      v1::VERDICT_DRIFTED,
      cause + " To check the test against today's code, write a recipe for `faultline break`.");
}

Decision Weak(Planner& planner, const v1::RunTask& undone, const v1::Undo& undo,
              const Repeats& runs, const v1::RunResult& control) {
  const std::optional<LoadCheck> check =
      CheckLoaded(planner, "fatal-edit", undone, ToVector(undo.changed_files()));
  if (!check) return kWaiting;
  std::string reason = fmt::format(
      "The test {} with the fix undone, so it would not notice the fix being lost.{} {}",
      runs.Summary(), LeftOutCaveat(runs.first(), control), check->explanation);
  if (check->finding == LoadCheck::Finding::kLoaded) {
    reason += " Look for a mock or a loosened assertion, or later code that covers the same case.";
  }
  return Conclusion::Of(v1::VERDICT_WEAK, reason.append(EvidenceCaveat(runs.first())));
}

std::string WhyInconclusive(const Repeats& runs, const v1::RunResult& control) {
  if (const v1::RunResult* run = runs.NotRun()) {
    return fmt::format("With the fix undone the test did not run ({}). {}", Describe(*run),
                       Advice(run->cause()));
  }
  if (!runs.AllFailedAlike()) {
    return fmt::format(
        "The test is flaky: with the fix undone it {}. Take out what varies from run to run, such "
        "as time, order or randomness.",
        runs.Summary());
  }
  return fmt::format(
      "{} failed with the fix undone but was not seen to pass with it in place. Make sure that it "
      "is not skipped there.",
      ListSome(CasesNotSeenToPass(runs.first(), control)));
}

// `task` runs today's test with the fix in place, and `control` is what it showed, if that is
// known.
Decision UndoAndJudge(Planner& planner, const v1::Fix& fix, const v1::Commit& today,
                      v1::RunTask task, const v1::RunResult* control) {
  const v1::Undo* undo = TryUndo(planner, fix, today);
  if (control == nullptr || undo == nullptr) return kWaiting;
  if (control->outcome() != v1::OUTCOME_PASSED) return ControlDidNotPass(*control, today);
  if (!undo->conflicts().empty() || undo->changed_files().empty()) {
    return Drifted(fix, *undo, planner.findings());
  }

  *task.mutable_tree()->add_edits()->mutable_undo_fix() = UndoOf(fix);
  const std::optional<Repeats> runs = Repeat(planner, "undone", kUndoneRuns, task);
  if (!runs) return kWaiting;
  if (runs->AllFailedAlike() && CasesNotSeenToPass(runs->first(), *control).empty()) {
    return Conclusion::Of(
        v1::VERDICT_STILL_GUARDING,
        fmt::format("The test passes on {}, and {} with the fix undone.{}", ShortId(today.id()),
                    runs->Summary(), EvidenceCaveat(*control)));
  }
  if (runs->AllPassed()) return Weak(planner, task, *undo, *runs, *control);
  return Conclusion::Inconclusive(WhyInconclusive(*runs, *control));
}

Decision ReproveCommand(Planner& planner, const v1::Fix& fix) {
  const v1::JobSpec& spec = planner.spec();
  const v1::Revision* today = ResolveRevision(planner, spec.reproof().on());
  if (today == nullptr) return kWaiting;
  if (Decision refusal = RequireCommand(spec, today->project())) return refusal;

  const v1::RunTask task =
      RunOn(WithDrafts(today->commit().id(), spec.reproof().fix()), spec, today->project());
  return UndoAndJudge(planner, fix, today->commit(), task, planner.Run("control", task));
}

// The test is found as the guard finds it, so that its status says what the guard can do.
Decision ReproveFromMemory(Planner& planner, const v1::Fix& fix) {
  constexpr Recall::Side kToday = Recall::Side::kBase;
  v1::DescribeChange question;
  question.set_base(planner.spec().reproof().on());
  question.set_all(true);
  const v1::Change* branch = AskAboutChange(planner, std::move(question));
  if (branch == nullptr || branch->bearings().empty()) return kWaiting;

  Recall recall(planner, *branch, 0);
  const v1::RunResult* control = recall.Run(kToday, "control");
  // A test that the branch once had, and that is green without its case, has decayed: the proven
  // version would hide that.
  const bool stands = control != nullptr && control->outcome() == v1::OUTCOME_PASSED &&
                      recall.test().drafts().empty();
  if (!stands) control = recall.RunFirst(kToday, "control");

  Decision decision = UndoAndJudge(planner, fix, branch->base(), recall.TaskFor(kToday), control);
  if (decision) decision->reason += recall.Provenance();
  return decision;
}

}  // namespace

Decision PlanReproof(Planner& planner) {
  const v1::Fix* fix = ResolveFix(planner, planner.spec().reproof().fix());
  if (fix == nullptr) return kWaiting;
  return planner.spec().tests().empty() ? ReproveCommand(planner, *fix)
                                        : ReproveFromMemory(planner, *fix);
}

}  // namespace faultline::proof
