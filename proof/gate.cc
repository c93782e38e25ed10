// Gate: are a change's new tests steady, and do they turn red under the project's fault switches?
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/messages.h"
#include "common/text.h"
#include "proof/change.h"
#include "proof/fault.h"
#include "proof/plans.h"
#include "proof/repeats.h"
#include "proof/subject.h"
#include "proof/wording.h"

namespace faultline::proof {
namespace {

constexpr int kSteadyRuns = 3;
constexpr int kMostTests = 100;

Conclusion Flaky(const Repeats& runs) {
  return Conclusion::Of(v1::VERDICT_FLAKY,
                        fmt::format("With no fault the test {}. Take out what varies from run to "
                                    "run, such as time, order or randomness.",
                                    runs.Summary()));
}

Conclusion NotSteady(const Repeats& runs) {
  if (const v1::RunResult* run = runs.NotRun()) {
    return Conclusion::Of(v1::VERDICT_FAILED, fmt::format("The test did not run ({}). {}",
                                                          Describe(*run), Advice(run->cause())));
  }
  if (!runs.AllFailedAlike()) return Flaky(runs);
  return Conclusion::Of(v1::VERDICT_FAILED,
                        fmt::format("With no fault the test {} ({}). Make it pass first.",
                                    runs.Summary(), Describe(runs.first())));
}

// No test is about every fault, so one switch that it notices is enough.
Conclusion JudgeSwitches(const v1::Project& project, const v1::RunResult& before,
                         const std::vector<const v1::RunResult*>& faulty,
                         const v1::RunResult& after) {
  std::vector<std::string> noticed;
  std::vector<std::string> missed;
  Decision trouble;
  for (int index = 0; index < project.switches_size(); ++index) {
    const std::string& name = project.switches(index).name();
    Conclusion one = JudgeFault(before, *faulty[index], after);
    if (one.verdict == v1::VERDICT_PASSED) noticed.push_back(name);
    if (one.verdict == v1::VERDICT_WEAK) missed.push_back(name);
    if (one.verdict == v1::VERDICT_FAILED && !trouble) {
      one.reason.insert(0, fmt::format("Switch {}: ", name));
      trouble = std::move(one);
    }
  }
  if (!noticed.empty()) {
    return Conclusion::Of(
        v1::VERDICT_PASSED,
        fmt::format("The test is steady, and fails on an assertion under {}.", ListSome(noticed)));
  }
  return trouble.value_or(Conclusion::Of(
      v1::VERDICT_WEAK,
      fmt::format("The test is steady, but stayed green under {}. Have it assert on what a fault "
                  "breaks.{}",
                  ListSome(missed), EvidenceCaveat(before))));
}

Decision GateTest(Planner& planner, const std::string& prefix, const v1::RunTask& normal) {
  const std::optional<Repeats> steady = Repeat(planner, prefix + "normal", kSteadyRuns, normal);
  if (!steady) return kWaiting;
  if (!steady->AllPassed()) return NotSteady(*steady);
  if (normal.project().switches().empty()) {
    return Conclusion::Of(v1::VERDICT_WEAK,
                          "The test is steady, but was never seen to fail: the base's "
                          "faultline.toml has no switch. Add one under [switches].");
  }

  std::vector<const v1::RunResult*> faulty;
  faulty.reserve(normal.project().switches_size());
  for (const v1::FaultSwitch& fault_switch : normal.project().switches()) {
    v1::RunTask task = normal;
    *task.mutable_fault_switch() = fault_switch;
    faulty.push_back(planner.Run(prefix + "fault/" + fault_switch.name(), std::move(task)));
  }
  if (std::ranges::count(faulty, nullptr) > 0) return kWaiting;
  const v1::RunResult* after = planner.Run(prefix + "normal-again", normal);
  if (after == nullptr) return kWaiting;
  if (after->outcome() == v1::OUTCOME_FAILED) {
    std::vector<const v1::RunResult*> all = steady->runs();
    all.push_back(after);
    return Flaky(Repeats(std::move(all)));
  }
  // As the runner gave it: `steady` has normalized ids, and the other runs do not.
  const v1::RunResult* before =
      planner.Run(fmt::format("{}normal/{}", prefix, kSteadyRuns), normal);
  return JudgeSwitches(normal.project(), *before, faulty, *after);
}

Decision SumGate(const v1::Job& findings) {
  if (!PartsWith(v1::VERDICT_UNSPECIFIED, findings).empty()) return kWaiting;
  const std::string tests = Count(findings.parts_size(), "new test");
  constexpr auto kWorstFirst = std::to_array<std::pair<v1::Verdict, std::string_view>>({
      {v1::VERDICT_FAILED, "could not be judged"},
      {v1::VERDICT_FLAKY, "gave mixed results"},
      {v1::VERDICT_WEAK, "noticed no fault"},
  });
  for (const auto& [verdict, what] : kWorstFirst) {
    const std::vector<std::string> names = PartsWith(verdict, findings);
    if (names.empty()) continue;
    return Conclusion::Of(
        verdict, fmt::format("Of {}, {} {}: {}.", tests, names.size(), what, ListSome(names)));
  }
  return Conclusion::Of(
      v1::VERDICT_PASSED,
      fmt::format("{} passed steadily, failed under a fault switch, and passed again.", tests));
}

}  // namespace

Decision PlanGate(Planner& planner) {
  const v1::JobSpec& spec = planner.spec();
  if (spec.gate().head().empty()) return Conclusion::Refusal("The gate names no head.");
  v1::DescribeChange question;
  question.set_base(spec.gate().base());
  question.set_head(spec.gate().head());
  question.set_list_new_tests(true);
  const v1::Change* change = ResolveChange(planner, std::move(question));
  if (change == nullptr) return kWaiting;
  if (!change->conflicts().empty())
    return Conclusion::Of(v1::VERDICT_FAILED, WhyNotMerged(*change));
  if (change->new_tests().empty()) {
    return Conclusion::Of(v1::VERDICT_SKIPPED, "The change adds or alters no test case.");
  }
  if (change->new_tests_size() > kMostTests) {
    return Conclusion::Of(
        v1::VERDICT_FAILED,
        fmt::format(
            "The change adds or alters {} test cases, and a gate runs at most {}. Split it.",
            change->new_tests_size(), kMostTests));
  }

  v1::RunTask task = RunOn(MergedTree(*change), spec, ProjectOf(*change, spec));
  v1::TestCommand& command = *task.mutable_command();
  command.clear_directory();
  command.set_junit_path(change->project().junit_path());

  v1::Job& findings = planner.findings();
  for (const v1::Change::NewTest& test : change->new_tests()) {
    *command.mutable_argv() = test.argv();
    v1::PartVerdict& part = *findings.add_parts();
    part.set_name(test.path().empty() ? ShellJoin(ToVector(test.argv()))
                                      : fmt::format("{}::{}", test.path(), test.name()));
    if (test.path().empty()) {
      findings.add_warnings(
          "The verdict is on the whole test command, as Faultline cannot narrow it to the new "
          "cases. An older test may be the one that notices a fault.");
    }
    Settle(GateTest(planner, fmt::format("case-{}/", findings.parts_size()), task), part);
  }
  return SumGate(findings);
}

}  // namespace faultline::proof
