#include "runner/outcome/test_run.h"

#include <algorithm>
#include <set>

#include "common/glob.h"
#include "common/messages.h"
#include "common/text.h"
#include "runner/ecosystems/files.h"
#include "runner/launcher/paths.h"
#include "runner/outcome/command_reports.h"
#include "runner/outcome/exit_code.h"
#include "runner/outcome/failed_compilation.h"
#include "runner/outcome/judge.h"
#include "runner/outcome/obstacles.h"
#include "runner/outcome/process_tree.h"
#include "runner/outcome/symptom.h"
#include "runner/reports/tap.h"

namespace faultline::runner {
namespace {

// An adjustment names a feature of the test tool that Faultline turned off, such as retries. The
// test itself can write to the file that lists them, so their number and size are limited.
constexpr std::size_t kMaxAdjustments = 20;
constexpr std::size_t kMaxAdjustmentBytes = 100;

bool AddsTestFile(const v1::Edit& edit, const std::string& path) {
  const v1::PutFile& put = edit.put_file();
  return std::ranges::count(edit.carry_tests().files(), path) > 0 ||
         (put.tests_only() && put.path() == path);
}

bool IsReport(const TestProcess& process) {
  return process.evidence == v1::EVIDENCE_REPORT;
}

void RecordEvidence(std::span<const TestProcess> processes, v1::RunResult& result) {
  result.set_evidence(processes.front().evidence);
  std::set<std::string> tools;
  std::set<std::string> adjustments;
  for (const TestProcess& process : processes) {
    if (IsReport(process)) tools.insert(process.name);
    for (const std::string& adjustment : process.report.adjustments()) {
      if (adjustments.size() == kMaxAdjustments) break;
      adjustments.insert(TruncateEscaped(adjustment, kMaxAdjustmentBytes));
    }
  }
  result.set_tool(SummarizeList({tools.begin(), tools.end()}));
  result.mutable_adjustments()->Assign(adjustments.begin(), adjustments.end());
}

// Returns true if every test passed but the command exited with a non-zero code.
bool FailedApartFromItsTests(const RunFacts& facts, std::span<const TestProcess> processes) {
  if (facts.termination.kind != Termination::Kind::kExited || facts.termination.code == 0)
    return false;
  const Termination success = {Termination::Kind::kExited, 0};
  const RunFacts assuming_success = {success, facts.fails_by, facts.tree, facts.is_test_file,
                                     facts.output};
  return JudgeByReports(assuming_success, processes).outcome() == v1::OUTCOME_PASSED;
}

}  // namespace

TestRun::TestRun(const v1::RunTask& task, const RunFolders& folders)
    : task_(task),
      tree_(TreeView(folders.tree, folders.tree_inside).From(task.command().directory())),
      exchange_(folders.exchange),
      tap_(MakeTapReader()),
      output_([this](std::string_view line) {
        classifier_.OnLine(line);
        tap_->OnLine(line);
      }) {}

absl::Status TestRun::Prepare(SandboxSpec& spec) {
  const v1::TestCommand& command = task_.command();
  if (command.argv().empty()) return BadInput("the test command is empty");
  Step& step = spec.steps.back();
  step.argv = ToVector(command.argv());
  step.directory = tree_.root_inside() / command.directory();
  spec.observed_folder = tree_.root_inside();
  spec.mounts.push_back(Mount::Writable(exchange_, launcher::kExchange));

  if (!command.junit_path().empty()) {
    spec.collect_from = command.junit_path();
    spec.collect_to = fs::path(launcher::kExchange) / kCollectedReports;
    return absl::OkStatus();
  }
  const auto is_test_script = [this](const std::string& path) { return IsTestScript(path); };
  ASSIGN_OR_RETURN(interceptor_, Interceptor::Create({tree_, exchange_, is_test_script}));
  return interceptor_->Prepare(spec);
}

v1::RunResult TestRun::Judge(const Termination& termination, const Trace& build, const Trace& run) {
  output_.Close();
  const TestFilePredicate is_test_file = [this](const std::string& path) {
    return IsTestFile(path);
  };
  const RunFacts facts = {
      termination, task_.command().fails_by(), tree_, is_test_file, output_.tail(), run.programs};
  const absl::StatusOr<std::vector<TestProcess>> processes = FindTestProcesses(facts, build, run);
  if (!processes.ok()) {
    return NotRunResult(facts, MakeObstacle(v1::CAUSE_RESOURCE_CAP, MessageOf(processes.status())));
  }
  v1::RunResult result = JudgeProcesses(facts, *processes, run);
  if (result.outcome() == v1::OUTCOME_FAILED) {
    const std::optional<Obstacle> error = FindFailedCompilation(facts, task_.tree(), build, result);
    if (error) return NotRunResult(facts, *error);
  }
  return result;
}

bool TestRun::IsTestFile(const std::string& path) const {
  const auto matches = [&](const std::string& glob) { return MatchesGlob(glob, path); };
  const auto adds_it = [&](const v1::Edit& edit) { return AddsTestFile(edit, path); };
  return LooksLikeTest(path) || std::ranges::any_of(task_.project().test_patterns(), matches) ||
         std::ranges::any_of(task_.tree().edits(), adds_it);
}

// A script that the test command names directly is a test, whatever its name.
bool TestRun::IsTestScript(const std::string& path) const {
  const auto names_it = [&](const std::string& word) { return tree_.FromRoot(word) == path; };
  return IsTestFile(path) ||
         (!IsManifest(path) && std::ranges::any_of(task_.command().argv(), names_it));
}

// Returns the processes that ran tests, but only those with the strongest kind of evidence: test
// tools' reports, or else TAP output, or else the way in which test scripts and programs ended.
// Otherwise a script or program that merely starts a test tool would count as a passing test
// itself.
absl::StatusOr<std::vector<TestProcess>> TestRun::FindTestProcesses(const RunFacts& facts,
                                                                    const Trace& build,
                                                                    const Trace& run) {
  if (interceptor_ == nullptr) {
    return std::vector{ReadCollectedJunit(facts, exchange_, task_.command().junit_path(), run)};
  }
  ASSIGN_OR_RETURN(std::vector<TestProcess> processes, interceptor_->Finish());
  if (std::ranges::any_of(processes, IsReport)) {
    std::erase_if(processes, std::not_fn(IsReport));
    for (TestProcess& process : processes) ClassifyCaseOutputs(process.report);
    return processes;
  }
  if (std::optional<TestProcess> tap = FinishTap(facts, *tap_, run)) {
    return std::vector{*std::move(tap)};
  }
  std::ranges::move(FindTestPrograms(facts, build, run), std::back_inserter(processes));
  if (!processes.empty() && facts.termination.kind == Termination::Kind::kExited) {
    // A script that ended with an uncaught error has already reported that error.
    const bool reported = processes.back().report.has_uncaught();
    // The output may contradict the exit code, or show that no test ran. Record that as an obstacle
    // (a reason why a test did not run).
    std::optional<Obstacle> contradiction =
        classifier_.FindContradiction(facts.termination.code == 0);
    Report& report = processes.back().report;
    if (contradiction && !reported && report.obstacles().empty()) {
      AddObstacle(report, *std::move(contradiction));
    }
  }
  return processes;
}

v1::RunResult TestRun::JudgeProcesses(const RunFacts& facts, std::span<const TestProcess> processes,
                                      const Trace& run) const {
  // With FAILS_BY_EXIT_CODE, the user has declared that a non-zero exit code counts as a failure
  // even if no test case failed.
  const bool declared = facts.fails_by == v1::FAILS_BY_EXIT_CODE;
  if (processes.empty() || (declared && FailedApartFromItsTests(facts, processes))) {
    v1::RunResult result = JudgeByExitCode(facts, run, classifier_);
    if (result.outcome() != v1::OUTCOME_DID_NOT_RUN) result.set_evidence(v1::EVIDENCE_EXIT_CODE);
    return result;
  }
  v1::RunResult result = JudgeByReports(facts, processes);
  if (result.cause() == v1::CAUSE_NO_REPORT) {
    if (const auto failure = FindFailureOutsideTests(facts, run))
      result = NotRunResult(facts, *failure);
  }
  // A tool that cannot load its tests may still write JUnit XML with no cases.
  if (interceptor_ == nullptr && result.cause() == v1::CAUSE_NOTHING_MATCHED) {
    const std::optional<Obstacle> printed = classifier_.FindContradiction(false);
    if (printed && printed->cause() == v1::CAUSE_COLLECTION_ERROR) {
      result = NotRunResult(facts, *printed);
    }
  }
  RecordEvidence(processes, result);
  return result;
}

}  // namespace faultline::runner
