#include "tests/fuzz/targets/reports.h"

#include <algorithm>
#include <set>

#include "runner/tools/test_run.h"
#include "tests/fuzz/targets/contract.h"

namespace faultline::fuzz {
namespace {

// Traces in the corpus point into these files, so that readers look at sources too.
TempFolder MakeProject() {
  TempFolder folder = *TempFolder::Create(fs::temp_directory_path());
  const fs::path tree = folder.path() / "tree";
  const bool made =
      MakeFolders(tree).ok() && MakeFolders(folder.path() / "exchange").ok() &&
      WriteFile(tree / "go.mod", "module shop\n").ok() &&
      WriteFile(tree / "fee_test.go", "func TestFee(t *testing.T) {\n}\n").ok() &&
      WriteFile(tree / "fee_test.cc", "TEST(Fee, Free) {\n  FAIL();\n}\n").ok() &&
      WriteFile(tree / "test_fee.py", "def test_fee():\n  assert fee(100) == 0\n").ok() &&
      WriteFile(tree / "lib.rs", "fn free() {\n  assert!(fee(100) == 0);\n}\n").ok();
  Expect(made, "its files can be made");
  return folder;
}

v1::RunResult Judge(const ToolUse& tool, std::string_view input, int exit_code) {
  static const TempFolder project = MakeProject();
  const runner::RunFolders folders = {runner::FolderStack(project.path() / "tree"), "/project",
                                      project.path() / "exchange", "/exchange"};
  v1::TestCommand command;
  command.mutable_argv()->Assign(tool.argv.begin(), tool.argv.end());
  command.set_junit_path(tool.junit_path);
  const auto run = runner::TestRun::Prepare(command, {}, folders);
  Expect(run.ok(), "a known command can be prepared");

  if (!tool.report_file.empty()) {
    Expect(WriteFile(folders.exchange / tool.report_file, input).ok(), "its files can be made");
  }
  // Output comes in pieces that end anywhere.
  (*run)->Observe(input.substr(0, input.size() / 2));
  (*run)->Observe(input.substr(input.size() / 2));
  return (*run)->Judge({.kind = runner::Ending::Kind::kExited, .code = exit_code});
}

// As the comments in run.proto have it.
void ExpectWellFormed(const v1::RunResult& result) {
  const bool unrun = result.outcome() == v1::OUTCOME_DID_NOT_RUN;
  Expect(result.outcome() != v1::OUTCOME_UNSPECIFIED, "a run has an outcome");
  Expect(result.evidence() == v1::EVIDENCE_REPORT, "a known tool is judged by its report");
  Expect(unrun == (result.cause() != v1::CAUSE_UNSPECIFIED) &&
             unrun == !result.obstacle().message().empty(),
         "a run has a cause exactly if it did not run");
  Expect((result.outcome() == v1::OUTCOME_FAILED) == !result.failures().empty(),
         "a run has failures exactly if it failed");
  Expect(result.outcome() != v1::OUTCOME_PASSED || !result.passed_cases().empty(),
         "a run passes only if a case did");
  Expect(std::ranges::is_sorted(result.passed_cases()) &&
             std::ranges::is_sorted(result.failures(), {}, &v1::Failure::case_id),
         "cases are sorted");

  std::set<std::string> ids(result.passed_cases().begin(), result.passed_cases().end());
  for (const v1::Failure& failure : result.failures()) {
    Expect(v1::FailureKind_IsValid(failure.kind()), "a failure is of a known kind");
    ids.insert(failure.case_id());
  }
  Expect(std::ssize(ids) == result.passed_cases_size() + result.failures_size(),
         "case ids are unique");
  Expect(!ids.contains(""), "a case has an id");
  ExpectFitForTheWire(result);
}

}  // namespace

std::string_view ReadReport(const ToolUse& tool, std::string_view input) {
  const v1::RunResult green = Judge(tool, input, 0);
  const v1::RunResult red = Judge(tool, input, 1);
  ExpectWellFormed(green);
  ExpectWellFormed(red);
  Expect(green.outcome() != v1::OUTCOME_FAILED && red.outcome() != v1::OUTCOME_PASSED,
         "an outcome agrees with the exit code");
  const bool passed = green.outcome() == v1::OUTCOME_PASSED;
  const bool failed = red.outcome() == v1::OUTCOME_FAILED;
  Expect(!passed || !failed, "no report shows both a pass and a failure");
  if (passed) return "passed";
  return failed ? "failed" : "unrun";
}

}  // namespace faultline::fuzz
