// Tests endings, limits and damaged reports without running a tool.
#include "runner/outcome/test_run.h"

#include <sys/stat.h>

#include <csignal>

#include "common/messages.h"
#include "runner/ecosystems/toolsets.h"
#include "runner/outcome/judge.h"
#include "runner/outcome/printed_errors.h"
#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {
namespace {

using runner::Termination;
using Kind = Termination::Kind;

const Termination kExitZero = {Kind::kExited, 0};
const Termination kExitOne = {Kind::kExited, 1};

class TestRunTest : public ::testing::Test {
 protected:
  TestRunTest() { Must(MakeFolders(journal_.parent_path())); }

  // Judges a command that starts no test tool.
  v1::RunResult JudgePlain(v1::FailsBy fails_by, const Termination& termination,
                           const std::vector<std::string_view>& output = {}) {
    v1::RunTask task;
    task.mutable_command()->add_argv("check");
    task.mutable_command()->set_fails_by(fails_by);
    const TempFolder exchange = Scratch();
    runner::TestRun run(task, {runner::FolderStack(tree_.path()), "/tree", exchange.path()});
    runner::SandboxSpec spec = {.steps = {runner::Step()}};
    Must(run.Prepare(spec));
    for (const std::string_view bytes : output) run.AddOutput(bytes);
    return run.Judge(termination, {}, {});
  }

  // Judges a tool that left the journal at `journal_`.
  v1::RunResult JudgeTool(const Termination& termination) {
    const runner::TreeView tree(runner::FolderStack(tree_.path()), "/tree");
    const runner::TestFilePredicate none = [](const std::string& /*path*/) { return false; };
    const auto session = runner::ToolSession::Start({tree, exchange_.path(), none}, 1,
                                                    {"node", "/tree", {"node", "--test"}}, nullptr);
    const runner::TestProcess process = *session->Finish(termination);
    return runner::JudgeByReports({termination, {}, tree, none, ""}, {&process, 1});
  }

  v1::RunResult JudgeJournal(const std::string& entries, const Termination& termination) {
    Must(WriteFile(journal_, entries + R"({"started": true, "finished": true})" + "\n"));
    return JudgeTool(termination);
  }

  static std::string Failed(const std::string& name, const std::string& problem) {
    return R"({"cases": [{"name": ")" + name + R"(", "state": "STATE_FAILED", "problem": {)" +
           problem + "}}]}\n";
  }

  TempFolder tree_ = Scratch();
  TempFolder exchange_ = Scratch();
  fs::path journal_ = exchange_.path() / "1/journal";
};

TEST_F(TestRunTest, OnlyADeclaredFaultOrHangFails) {
  const auto judge = [&](v1::FailsBy fails_by, const Termination& termination) {
    return Summary(JudgePlain(fails_by, termination));
  };
  EXPECT_THAT(judge(v1::FAILS_BY_CRASH, {Kind::kSignalled, SIGBUS}), StartsWith("failed [] crash"));
  EXPECT_THAT(judge(v1::FAILS_BY_CRASH, {Kind::kSignalled, SIGKILL}), StartsWith("CRASH"));
  EXPECT_THAT(judge(v1::FAILS_BY_CRASH, {Kind::kCapped}), StartsWith("RESOURCE_CAP"));
  EXPECT_THAT(judge(v1::FAILS_BY_CRASH, {Kind::kNotStarted}), StartsWith("TOOL_MISSING"));
  EXPECT_THAT(judge(v1::FAILS_BY_TIMEOUT, {Kind::kSignalled, SIGBUS}), StartsWith("CRASH"));
  EXPECT_THAT(judge(v1::FAILS_BY_TIMEOUT, {Kind::kTimedOut}), StartsWith("failed [] timeout"));
  EXPECT_THAT(judge(v1::FAILS_BY_TIMEOUT, {.kind = Kind::kTimedOut, .starved = true}),
              StartsWith("TIMEOUT"));
}

TEST_F(TestRunTest, ACapOverridesACompleteReport) {
  EXPECT_EQ(Summary(JudgeJournal(Failed("a", ""), {Kind::kCapped})), "RESOURCE_CAP");
}

TEST_F(TestRunTest, AReportMustAgreeWithTheExitCode) {
  EXPECT_THAT(JudgeJournal(Failed("a", ""), kExitZero).obstacle().message(),
              HasSubstr("node --test reported a failure, but it exited with code 0"));
}

TEST_F(TestRunTest, ARunInWhichAllIsSkippedHasNotPassed) {
  const std::string skipped = R"({"cases": [{"name": "a", "state": "STATE_SKIPPED"}]})";
  EXPECT_EQ(Summary(JudgeJournal(skipped + "\n", kExitZero)), "SKIPPED");
}

TEST_F(TestRunTest, ABareExitCodeCountsOnlyIfDeclared) {
  EXPECT_EQ(Summary(JudgePlain({}, kExitOne)), "NO_EVIDENCE");
  EXPECT_EQ(Summary(JudgePlain({}, kExitZero)), "NO_EVIDENCE");
  EXPECT_EQ(JudgePlain(v1::FAILS_BY_EXIT_CODE, kExitOne).outcome(), v1::OUTCOME_FAILED);
}

TEST_F(TestRunTest, AFailureCountIsNotReadAsASignal) {
  EXPECT_EQ(JudgeJournal(Failed("a", ""), {Kind::kExited, 139}).outcome(), v1::OUTCOME_FAILED);
}

TEST_F(TestRunTest, AJournalMustBeARegularFile) {
  Must(WriteFile(tree_.path() / "other", R"({"finished": true})"));
  fs::create_symlink(tree_.path() / "other", journal_);
  EXPECT_THAT(JudgeTool(kExitZero).obstacle().message(), HasSubstr("regular"));

  fs::remove(journal_);
  ASSERT_EQ(mkfifo(journal_.c_str(), 0600), 0);
  EXPECT_THAT(JudgeTool(kExitZero).obstacle().message(), HasSubstr("regular"));
}

TEST_F(TestRunTest, ALinkInPlaceOfAToolsFolderIsNotFollowed) {
  Must(WriteFile(tree_.path() / "journal", Failed("a", "") + "{\"finished\": true}\n"));
  fs::remove(journal_.parent_path());
  fs::create_directory_symlink(tree_.path(), journal_.parent_path());
  EXPECT_EQ(Summary(JudgeTool(kExitOne)), "NO_REPORT");
}

TEST_F(TestRunTest, AHugeOrDamagedJournalIsRejected) {
  EXPECT_EQ(Summary(JudgeJournal(Failed("a", "") + "\xff\xfe\n", kExitOne)), "NO_REPORT");

  fs::resize_file(journal_, std::uintmax_t{1} << 32);
  EXPECT_THAT(JudgeTool(kExitZero).obstacle().message(), HasSubstr("limit"));
}

TEST_F(TestRunTest, AnExcerptNeverComesFromOutsideTheTree) {
  Must(WriteFile(exchange_.path() / "outside.py", "outside\n"));
  fs::create_symlink(exchange_.path() / "outside.py", tree_.path() / "link.py");
  const v1::RunResult result = JudgeJournal(Failed("a", R"("trace": "/tree/link.py:1")"), kExitOne);
  ASSERT_THAT(result.failures(), SizeIs(1));
  EXPECT_THAT(result.failures(0).symptom().excerpt(), IsEmpty());
}

TEST_F(TestRunTest, TenFailuresFitIn64KiB) {
  const std::string text(100'000, 'x');
  const std::string line = std::string(10'000, '\xe9') + "\n";
  Must(WriteFile(tree_.path() / "a.py", line + line + line + line + line));
  const std::string problem =
      fmt::format(R"("type": "{0}", "message": "{0}", "trace": "a.py:3")", text);
  std::string entries;
  for (int number = 0; number < 10; ++number) {
    entries += Failed(fmt::format("{}{}", text, number), problem);
  }
  v1::RunResult result = JudgeJournal(entries, kExitOne);
  EscapeStrings(result);
  EXPECT_THAT(result.failures(), SizeIs(10));
  EXPECT_LT(result.ByteSizeLong(), 64U << 10);
}

TEST_F(TestRunTest, TooManyCasesAreRejected) {
  std::string entries;
  for (int number = 0; number < 5000; ++number) entries += Failed(std::string(450, 'x'), "");
  const v1::RunResult result = JudgeJournal(entries, kExitOne);
  EXPECT_EQ(Summary(result), "NO_REPORT");
  EXPECT_THAT(result.obstacle().message(), HasSubstr("2 MiB"));
}

TEST_F(TestRunTest, IdsHoldNoAddressAndNoMountPoint) {
  EXPECT_EQ(Summary(JudgeJournal(Failed("a[<f at 0x7f3a12bc>-/tree/data]", ""), kExitOne)),
            "failed [a[<f>-data]] unspecified");
}

TEST_F(TestRunTest, OutputIsReadAcrossChunksAndThroughAFlood) {
  const std::string flood(1 << 20, '\xff');
  std::vector<std::string_view> output = {"\x1b[31m=== 1 fai", "led in 0.1s ===\r\n"};
  output.insert(output.end(), 100, flood);
  const v1::RunResult result = JudgePlain(v1::FAILS_BY_EXIT_CODE, kExitZero, output);
  EXPECT_THAT(result.obstacle().message(), HasSubstr("1 failed in 0.1s"));
  EXPECT_LT(result.ByteSizeLong(), 4096U);
}

TEST(OutputPatterns, AreAllValidPatterns) {
  for (const runner::Toolset* toolset : runner::Toolsets()) {
    for (const runner::OutputPattern& sign : toolset->messages.output_patterns) {
      EXPECT_TRUE(RE2(sign.pattern, RE2::Latin1).ok()) << sign.pattern;
    }
  }
}

TEST(MissingName, IsFoundInEachLanguage) {
  for (const auto& [message, name] : std::map<std::string, std::string>{
           {"'NoneType' object has no attribute 'tax'", ""},
           {"<module 'shop'> does not have the attribute 'tax'", "tax"},
           {"fee() takes 1 positional argument but 2 were given", "parameter 2 of fee"},
           {"(0 , _shop.tax) is not a function", "tax"},
           {"order.Tax undefined (type Order has no field or method Tax)", "Tax"},
           {"undefined: shop.Tax", "Tax"},
           {"unresolved import `shop::tax`", "tax"},
           {"no method named `tax` found for struct `Order` in the current scope", "tax"},
           {"‘tax’ is not a member of ‘shop’", "tax"},
           {"‘struct Order’ has no member named ‘tax’", "tax"},
           {"no member named 'tax' in 'Order'", "tax"},
           {"undefined reference to `shop::tax(int)'", "tax"},
           {"fatal error: tax.h: No such file or directory", "tax.h"},
           {"division by zero", ""}}) {
    const auto missing_name = runner::FindMissingName(runner::MakeProblem("", message), "");
    EXPECT_EQ(missing_name ? missing_name->name : "", name) << message;
  }
}

}  // namespace
}  // namespace faultline::testing
