#include "proof/changed_tests.h"

#include <fmt/core.h>

#include "common/messages.h"
#include "common/text.h"
#include "proof/change.h"
#include "proof/task_building.h"
#include "proof/time_travel.h"

namespace faultline::proof {
namespace {

constexpr int kMaxCases = 25;

const v1::ChangedTests* ListChangedTests(Planner& planner, const v1::Fix& fix) {
  v1::InspectTask task;
  v1::ListChangedTests& question = *task.mutable_list_changed_tests();
  question.set_fix_commit(fix.commit().id());
  question.set_before_commit(fix.before().id());
  *question.mutable_test_files() = fix.test_files();
  question.mutable_test_files()->MergeFrom(fix.inline_test_files());
  *question.mutable_test_command() = fix.project().test_command();
  const v1::InspectResult* answer = planner.Inspect("list/tests", std::move(task));
  return answer == nullptr ? nullptr : &answer->changed_tests();
}

Decision ProveWholeCommand(Planner& planner, const v1::Fix& fix, std::string_view why) {
  planner.findings().add_warnings(fmt::format(
      "The verdict is on the whole of `{}`, as {}. To prove one test, give its command after --.",
      ShellJoin(ToVector(fix.project().test_command())), why));
  return ProveCommand(planner, fix, planner.spec(), "");
}

// Proves one case, and adds its verdict to Job.parts. Returns false while waiting.
bool ProveCase(Planner& planner, const v1::Fix& fix, const v1::ChangedTest& test, int number) {
  v1::JobSpec spec = planner.spec();
  *spec.mutable_command() = RunOn({}, spec, fix.project()).command();
  *spec.mutable_command()->mutable_argv() = test.argv();

  v1::Job& findings = planner.findings();
  v1::PartVerdict& part = *findings.add_parts();
  part.set_name(fmt::format("{}::{}", test.path(), test.name()));
  const Decision decision = ProveCommand(planner, fix, spec, fmt::format("case-{}/", number));
  RecordPartVerdict(decision, part);
  return decision.has_value();
}

Conclusion SummarizeChangedTests(const v1::Job& findings) {
  const std::vector<std::string> proven = PartsWith(v1::VERDICT_PROVEN, findings);
  const std::vector<std::string> unproven = PartsWith(v1::VERDICT_UNPROVEN, findings);
  const std::string cases = Count(findings.parts_size(), "test case");

  if (!proven.empty()) {
    const std::string rest =
        unproven.empty() ? "" : fmt::format(" Fix {}.", SummarizeList(unproven));
    return Conclusion::Of(
        v1::VERDICT_PROVEN,
        fmt::format("The fix added or changed {}, and {} failed before it and passed on it: {}.{}",
                    cases, proven.size(), SummarizeList(proven), rest));
  }
  if (unproven.empty()) {
    return Conclusion::Of(v1::VERDICT_REJECTED,
                          fmt::format("The fix added or changed {}, and none catches the bug: each "
                                      "passes before the fix.",
                                      cases));
  }
  return Conclusion::Of(v1::VERDICT_UNPROVEN,
                        fmt::format("The fix added or changed {}, and none is proven. Fix {}.",
                                    cases, SummarizeList(unproven)));
}

}  // namespace

Decision ProveChangedTests(Planner& planner, const v1::Fix& fix) {
  // Drafts are test files that were uploaded with the job instead of being committed with the fix.
  if (!planner.spec().time_travel().fix().drafts().empty()) {
    return ProveWholeCommand(planner, fix, "drafts are not searched for test cases");
  }
  const v1::ChangedTests* changed = ListChangedTests(planner, fix);
  if (changed == nullptr) return kWaiting;
  if (changed->tests().empty()) {
    return Conclusion::Of(
        v1::VERDICT_UNPROVEN,
        fmt::format("Found no test case of `{}` that the fix adds or changes. Give the command of "
                    "the test to prove after --.",
                    ShellJoin(ToVector(fix.project().test_command()))));
  }
  // A runner answers with one test without a path if the command cannot run a single case.
  if (changed->tests(0).path().empty()) {
    return ProveWholeCommand(planner, fix, "Faultline cannot narrow it to one test case");
  }
  if (changed->tests_size() > kMaxCases) {
    return Conclusion::Refusal(fmt::format(
        "The fix adds or changes {} test cases, and a job proves at most {} one by one. Give a "
        "command for the ones that matter after --.",
        changed->tests_size(), kMaxCases));
  }

  const bool finished = planner.ForEachPart(changed->tests_size(), [&](int index) {
    return ProveCase(planner, fix, changed->tests(index), index + 1);
  });
  if (!finished) return kWaiting;
  return SummarizeChangedTests(planner.findings());
}

}  // namespace faultline::proof
