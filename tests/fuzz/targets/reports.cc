#include "tests/fuzz/targets/reports.h"

#include <fcntl.h>

#include <algorithm>
#include <set>

#include "common/text.h"
#include "runner/outcome/command_reports.h"
#include "runner/outcome/judge.h"
#include "runner/outcome/tool_session.h"
#include "runner/reports/tap.h"
#include "runner/sandbox/shim/collected_files.h"
#include "tests/fuzz/coordinator/invariants.h"

namespace faultline::fuzz {
namespace {

// Creates the files that traces in the corpus refer to, so that readers also read sources.
TempFolder MakeProject() {
  TempFolder folder = *TempFolder::Create(fs::temp_directory_path());
  const fs::path tree = folder.path() / "tree";
  const bool made =
      MakeFolders(tree).ok() && MakeFolders(folder.path() / "exchange/1").ok() &&
      WriteFile(folder.path() / "program", "N7testing8internal").ok() &&
      WriteFile(tree / "go.mod", "module shop\n").ok() &&
      WriteFile(tree / "fee_test.go", "func TestFee(t *testing.T) {\n}\n").ok() &&
      WriteFile(tree / "fee_test.cc", "TEST(Fee, Free) {\n  FAIL();\n}\n").ok() &&
      WriteFile(tree / "test_fee.py", "def test_fee():\n  assert fee(100) == 0\n").ok() &&
      WriteFile(tree / "lib.rs", "fn free() {\n  assert!(fee(100) == 0);\n}\n").ok();
  Expect(made, "its files can be made");
  return folder;
}

bool IsTestFile(const std::string& /*path*/) {
  return true;
}

runner::TestProcess ReadAsJunit(const runner::RunFacts& facts, const fs::path& exchange) {
  const std::string packed = shim::Pack({"report.xml", facts.output});
  Expect(WriteFile(exchange / runner::kCollectedReports, packed).ok(), "its files can be made");
  return runner::ReadCollectedJunit(facts, exchange, "report.xml", {.complete = true});
}

runner::TestProcess ReadAsTap(const runner::RunFacts& facts) {
  const auto reader = runner::MakeTapReader();
  for (const std::string_view line : Lines(facts.output)) reader->OnLine(line);
  return runner::FinishTap(facts, *reader, {})
      .value_or(runner::TestProcess{.tree = facts.tree, .termination = facts.termination});
}

runner::TestProcess Read(const ToolUse& tool, std::string_view input, const fs::path& project,
                         const runner::Termination& termination) {
  const runner::TreeView tree(runner::FolderStack(project / "tree"), "/project");
  const fs::path folder = project / "exchange/1";
  const runner::TestFilePredicate is_test_file = IsTestFile;
  const runner::RunFacts facts = {termination, {}, tree, is_test_file, input};
  if (tool.format == Format::kJunit) return ReadAsJunit(facts, folder);
  if (tool.format == Format::kTap) return ReadAsTap(facts);
  if (!tool.report_file.empty()) {
    Expect(WriteFile(folder / tool.report_file, input).ok(), "its files can be made");
  }
  const Fd program = *Open(project / "program", O_RDONLY);
  const bool built = tool.argv.front().starts_with("./");
  const auto session = runner::ToolSession::Start({tree, project / "exchange", IsTestFile}, 1,
                                                  {tool.argv.front(), "/project", tool.argv},
                                                  built ? &program : nullptr);
  Expect(session != nullptr, "a known tool is recognised");
  // Split the output, since real output arrives in arbitrary pieces.
  session->AddOutput(input.substr(0, input.size() / 2));
  session->AddOutput(input.substr(input.size() / 2));
  return *session->Finish(termination);
}

v1::RunResult Judge(const ToolUse& tool, std::string_view input, int exit_code) {
  static const TempFolder project = MakeProject();
  const runner::Termination termination = {.kind = runner::Termination::Kind::kExited,
                                           .code = exit_code};
  const runner::TestProcess process = Read(tool, input, project.path(), termination);
  return runner::JudgeByReports({termination, {}, process.tree, IsTestFile, input}, {&process, 1});
}

// Checks the invariants that run.proto documents.
void ExpectWellFormed(const v1::RunResult& result) {
  const bool unrun = result.outcome() == v1::OUTCOME_DID_NOT_RUN;
  Expect(result.outcome() != v1::OUTCOME_UNSPECIFIED, "a run has an outcome");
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
  ExpectSerializable(result);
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
