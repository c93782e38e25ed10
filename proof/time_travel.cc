// Time travel: does the test fail before the fix and pass on it?
#include "proof/time_travel.h"

#include <fmt/core.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/messages.h"
#include "common/symptoms.h"
#include "common/text.h"
#include "proof/admission.h"
#include "proof/changed_tests.h"
#include "proof/load_check.h"
#include "proof/plans.h"
#include "proof/repeats.h"
#include "proof/subject.h"
#include "proof/wording.h"

namespace faultline::proof {
namespace {

constexpr int kRunsPerSide = 3;

// The cases that failed before the fix and that some run on the fix did not show passing.
std::vector<std::string> UnconfirmedCases(const Repeats& before, const Repeats& after) {
  for (const v1::RunResult* run : after.runs()) {
    std::vector<std::string> unseen = CasesNotSeenToPass(before.first(), *run);
    if (!unseen.empty()) return unseen;
  }
  return {};
}

std::string WhyNotRun(std::string_view side, const v1::RunResult& run) {
  return fmt::format("{} the test did not run ({}). {}", side, Describe(run), Advice(run.cause()));
}

std::string WhyUnproven(const Repeats& before, const Repeats& after) {
  // The fix comes first: a test that cannot run there has a problem of its own.
  if (const v1::RunResult* run = after.NotRun()) return WhyNotRun("On the fix", *run);
  if (after.AllFailedAlike()) {
    return fmt::format(
        "The test fails on the fix too ({}). Either the fix is incomplete, or the test needs "
        "something that the sandbox lacks, such as a network or a variable.",
        Describe(after.first()));
  }
  if (const v1::RunResult* run = before.NotRun()) return WhyNotRun("Before the fix", *run);
  if (!before.AllFailedAlike() || !after.AllPassed()) {
    return fmt::format(
        "The test is flaky: before the fix it {}, and on the fix it {}. Take out what varies from "
        "run to run, such as time, order or randomness.",
        before.Summary(), after.Summary());
  }
  return fmt::format(
      "{} failed before the fix but was not seen to pass on it. Make sure that it is not skipped "
      "or renamed there.",
      ListSome(UnconfirmedCases(before, after)));
}

void WarnIfOnlyANameIsMissing(const v1::RunResult& red, const v1::Fix& fix, v1::Job& findings) {
  const bool only_names = std::ranges::all_of(red.failures(), [&](const v1::Failure& failure) {
    const std::string& name = failure.symptom().missing_name();
    return red.withheld() ? !name.empty() : std::ranges::count(fix.added_names(), name) > 0;
  });
  if (!only_names) return;
  if (red.withheld()) {
    return findings.add_warnings(
        "Before the fix the test fails only for a missing name, which the runner withholds. If the "
        "fix adds it, that shows that the name is new, and not that the old behaviour was wrong.");
  }
  findings.add_warnings(fmt::format(
      "Before the fix the test fails only because it uses `{}`, which the fix adds. That shows "
      "that the name is new, and not that the old behaviour was wrong.",
      red.failures(0).symptom().missing_name()));
}

// Data that only the test reads does not travel with it unless it looks like a test's.
void WarnIfOnlyAFileIsMissing(const v1::RunResult& red, const v1::Fix& fix, v1::Job& findings) {
  if (red.withheld() &&
      std::ranges::all_of(red.failures(), TellsOfAMissingFile, &v1::Failure::symptom)) {
    return findings.add_warnings(
        "Before the fix the test fails only for a missing file, whose name the runner withholds. "
        "If "
        "it is the test's own data, this proves nothing: run again with --test-file.");
  }
  for (const std::string& path : fix.source_files()) {
    const std::string name = path.substr(path.rfind('/') + 1);
    const bool missed = std::ranges::all_of(red.failures(), [&](const v1::Failure& failure) {
      const v1::Symptom& symptom = failure.symptom();
      const std::string& words = failure.case_id().empty() ? symptom.excerpt() : symptom.message();
      return Contains(words, name) && Contains(absl::AsciiStrToLower(words), "no such file");
    });
    if (!missed) continue;
    findings.add_warnings(fmt::format(
        "Before the fix the test fails only because {0} is not there. If that file is the test's "
        "own data, this proves nothing: run again with --test-file {0}.",
        path));
    return;
  }
}

Decision Reject(Planner& planner, const v1::Fix& fix, const v1::RunTask& on_fix,
                const Repeats& before, const Repeats& after, std::string_view prefix) {
  std::string reason =
      fmt::format("The test {} before the fix, so it does not catch the bug.", before.Summary());
  if (after.AllPassed()) {
    const std::optional<LoadCheck> check = CheckLoaded(planner, fmt::format("{}fatal-edit", prefix),
                                                       on_fix, ToVector(fix.source_files()));
    if (!check) return kWaiting;
    reason += LeftOutCaveat(before.first(), after.first()) + " " + check->explanation;
    if (check->finding == LoadCheck::Finding::kLoaded) {
      reason += " Have it assert on the behaviour that the fix changes.";
    }
  } else {
    reason += fmt::format(" On the fix it {}.", after.Summary());
  }
  reason += EvidenceCaveat(before.first());
  return Conclusion::Of(v1::VERDICT_REJECTED, std::move(reason));
}

}  // namespace

Decision ProveCommand(Planner& planner, const v1::Fix& fix, const v1::JobSpec& spec,
                      std::string_view prefix) {
  const v1::FixSpec& wanted = spec.time_travel().fix();
  const v1::RunTask on_before =
      RunOn(WithTests(fix.before().id(), fix, wanted), spec, fix.project());
  const v1::RunTask on_fix = RunOn(WithTests(fix.commit().id(), fix, wanted), spec, fix.project());
  const auto before = Repeat(planner, fmt::format("{}before", prefix), kRunsPerSide, on_before);
  const auto after = Repeat(planner, fmt::format("{}fix", prefix), kRunsPerSide, on_fix);
  if (!before || !after) return kWaiting;

  if (before->AllFailedAlike() && after->AllPassed() && UnconfirmedCases(*before, *after).empty()) {
    if (!Nominate(planner, fix, wanted, on_fix.command(), before->first())) return kWaiting;
    WarnIfOnlyANameIsMissing(before->first(), fix, planner.findings());
    WarnIfOnlyAFileIsMissing(before->first(), fix, planner.findings());
    return Conclusion::Of(
        v1::VERDICT_PROVEN,
        fmt::format("The test {} before the fix and {} on it.{}", before->Summary(),
                    after->Summary(), EvidenceCaveat(before->first())));
  }
  if (before->AllPassed()) return Reject(planner, fix, on_fix, *before, *after, prefix);
  return Conclusion::Of(v1::VERDICT_UNPROVEN, WhyUnproven(*before, *after));
}

Decision PlanTimeTravel(Planner& planner) {
  const v1::Fix* fix = ResolveFix(planner, planner.spec().time_travel().fix());
  if (fix == nullptr) return kWaiting;
  if (Decision refusal = RequireCommand(planner.spec(), fix->project())) return refusal;
  if (planner.spec().command().argv().empty()) return ProveChangedTests(planner, *fix);
  return ProveCommand(planner, *fix, planner.spec(), "");
}

}  // namespace faultline::proof
