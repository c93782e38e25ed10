// Re-proof: does today's test still fail when the fix is undone?
#include <fmt/core.h>

#include <algorithm>

#include "common/messages.h"
#include "common/text.h"
#include "proof/load_check.h"
#include "proof/plans.h"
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

// Whether this run of the branch as it is shows that it has not taken a memory test's drafts in.
bool LacksTest(const v1::RunResult& run, const v1::RememberedTest& test) {
  if (run.outcome() == v1::OUTCOME_DID_NOT_RUN) {
    return run.cause() != v1::CAUSE_SKIPPED && run.cause() != v1::CAUSE_INFRASTRUCTURE;
  }
  // An exit code cannot tell which cases there are.
  if (run.evidence() != v1::EVIDENCE_REPORT) return true;
  return std::ranges::none_of(test.failures(), [&](const v1::Failure& proven) {
    return std::ranges::count(run.passed_cases(), proven.case_id()) > 0 ||
           std::ranges::count(run.failures(), proven.case_id(), &v1::Failure::case_id) > 0;
  });
}

// Runs today's test with the fix in place, and leaves that run's task in `task`. Once a memory
// test's draft has been merged, today's test is the branch's own: the draft would hide its decay.
const v1::RunResult* RunControl(Planner& planner, const v1::Revision& today, v1::RunTask& task) {
  const v1::JobSpec& spec = planner.spec();
  const v1::FixSpec& fix = spec.reproof().fix();
  if (!spec.tests().empty() && !fix.drafts().empty()) {
    task = RunOn(WithDrafts(today.commit().id(), {}), spec, today.project());
    const v1::RunResult* own = planner.Run("undrafted", task);
    if (own == nullptr || !LacksTest(*own, spec.tests(0))) return own;
  }
  task = RunOn(WithDrafts(today.commit().id(), fix), spec, today.project());
  return planner.Run("control", task);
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

}  // namespace

Decision PlanReproof(Planner& planner) {
  const v1::ReproofSpec& spec = planner.spec().reproof();
  const v1::Fix* fix = ResolveFix(planner, spec.fix());
  if (fix == nullptr) return kWaiting;
  const v1::Revision* today = ResolveRevision(planner, spec.on());
  if (today == nullptr) return kWaiting;
  if (Decision refusal = RequireCommand(planner.spec(), today->project())) return refusal;

  v1::RunTask task;
  const v1::RunResult* control = RunControl(planner, *today, task);
  const v1::Undo* undo = TryUndo(planner, *fix, today->commit());
  if (control == nullptr || undo == nullptr) return kWaiting;
  if (control->outcome() != v1::OUTCOME_PASSED) return ControlDidNotPass(*control, today->commit());
  if (!undo->conflicts().empty() || undo->changed_files().empty()) {
    return Drifted(*fix, *undo, planner.findings());
  }

  *task.mutable_tree()->add_edits()->mutable_undo_fix() = UndoOf(*fix);
  const std::optional<Repeats> runs = Repeat(planner, "undone", kUndoneRuns, task);
  if (!runs) return kWaiting;
  if (runs->AllFailedAlike() && CasesNotSeenToPass(runs->first(), *control).empty()) {
    return Conclusion::Of(
        v1::VERDICT_STILL_GUARDING,
        fmt::format("The test passes on {}, and {} with the fix undone.{}",
                    ShortId(today->commit().id()), runs->Summary(), EvidenceCaveat(*control)));
  }
  if (runs->AllPassed()) return Weak(planner, task, *undo, *runs, *control);
  return Conclusion::Of(v1::VERDICT_INCONCLUSIVE, WhyInconclusive(*runs, *control));
}

}  // namespace faultline::proof
