#include "runner/reports/junit.h"

#include <csignal>
#include <string>

#include "gmock/gmock.h"
#include "runner/ecosystems/cpp/toolset.h"
#include "runner/reports/program_ends.h"
#include "tests/runner/reports/summary.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using runner::Report;
using runner::Trace;
using runner::TracedProgram;

Report ReportOfCases(const std::string& cases) {
  Report report;
  runner::ReadJunit("<testsuite>" + cases + "</testsuite>", report);
  return report;
}

std::string Cases(const std::string& cases) {
  return Summarize(ReportOfCases(cases));
}

// Summarises a report with one case.
std::string OneCase(const std::string& content, const std::string& name = "a") {
  return Cases("<testcase name='" + name + "' classname='" + name + "'>" + content + "</testcase>");
}

std::string MessageOfCase(const std::string& content) {
  return ReportOfCases("<testcase name='a'>" + content + "</testcase>")
      .cases(0)
      .problem()
      .message();
}

TEST(Junit, RejectsFilesThatAreNotJunitXml) {
  for (const char* xml : {"", "<testsuite>", "<project/>"}) {
    Report report;
    runner::ReadJunit(xml, report);
    EXPECT_EQ(Summarize(report), "NO_REPORT") << xml;
  }
  EXPECT_TRUE(runner::LooksLikeJunit("<?xml version='1.0'?>\n"));
  EXPECT_FALSE(runner::LooksLikeJunit("<testng-results/>"));
}

TEST(Junit, PrefersAFailureOutsideTheBody) {
  EXPECT_EQ(OneCase("<failure message='assert 1 == 2'/><error message='failed on teardown'/>"),
            "FIXTURE_ERROR");
  EXPECT_EQ(OneCase("<skipped/><error message='failed on teardown'/>"), "FIXTURE_ERROR");
  EXPECT_EQ(Cases("<error message='boom'/>"), "FIXTURE_ERROR");
  EXPECT_EQ(OneCase("<flakyFailure/>"), "NO_REPORT");
}

TEST(Junit, Pytest) {
  EXPECT_EQ(OneCase("<failure message='assert 8 == 0'/>"), "assertion [a]");
  EXPECT_EQ(OneCase("<failure message='KeyError: 3'/>"), "exception KeyError [a]");
  EXPECT_EQ(OneCase("<error message='collection failure'/>"), "COLLECTION_ERROR");
  EXPECT_EQ(OneCase("<failure message='Failed: Timeout (>1.0s) from pytest-timeout.'/>"),
            "TIMEOUT [a]");
  EXPECT_EQ(OneCase("<failure message='[XPASS(strict)] later'/>"), "skipped [a]");
  EXPECT_EQ(OneCase("<failure message='OSError: no'>self = x\n\n    def setUp(self):\n</failure>"),
            "FIXTURE_ERROR");
  EXPECT_EQ(OneCase("<error message='t.py:3: running the test CRASHED with signal 11'/>"),
            "CRASH 11 [a]");
}

std::string JavaCase(const std::string& name, const std::string& frames) {
  return Cases("<testcase classname='shop.T' name='" + name +
               "'><error type='java.io.IOException'>\n <![CDATA[java.io.IOException\n" + frames +
               "]]></error></testcase>");
}

TEST(Junit, JavaTools) {
  const std::string body = "exception java.io.IOException [shop.T::free]";
  EXPECT_EQ(JavaCase("free", "\tat shop.T.lambda$free$0(T.java:9)\n"), body);
  EXPECT_EQ(JavaCase("free", "\tat shop.T.other(T.java:9)\n\tat o.D.invokeTestMethod(D.java:1)"),
            body);
  EXPECT_EQ(JavaCase("free", "\tat shop.T.open(T.java:9)\n"), "FIXTURE_ERROR");
  EXPECT_EQ(JavaCase("is free", "\tat o.D.invokeAfterEachMethods(D.java:1)"), "FIXTURE_ERROR");
  EXPECT_EQ(
      JavaCase("is free", "\tat o.M.invokeExplosively(M.java:1)\n\tat o.RunBefores.evaluate("),
      "FIXTURE_ERROR");
  EXPECT_EQ(JavaCase("is free", "\tat o.I.invokeConfigurationMethod(I.java:1)"), "FIXTURE_ERROR");
  EXPECT_EQ(JavaCase("classMethod", ""), "FIXTURE_ERROR");
  EXPECT_EQ(JavaCase("initializationError", ""), "COLLECTION_ERROR");
  EXPECT_EQ(OneCase("<failure type='org.opentest4j.AssertionFailedError'/>"),
            "assertion org.opentest4j.AssertionFailedError [a]");
  EXPECT_EQ(OneCase("<error type='org.junit.runners.model.TestTimedOutException'/>"),
            "TIMEOUT [a]");
  EXPECT_EQ(OneCase("<error type='org.testng.internal.thread.ThreadTimeoutException'/>"),
            "TIMEOUT [a]");
  EXPECT_EQ(OneCase("<error type='T'>TimeoutException: a() timed out after 1 second</error>"),
            "TIMEOUT [a]");
}

TEST(Junit, JavaScriptTools) {
  EXPECT_EQ(OneCase("<failure>Error: expect(received).toBe(expected)</failure>"),
            "assertion Error [a]");
  EXPECT_EQ(OneCase("<failure>Error: thrown: \"Exceeded timeout of 5 ms for a test.</failure>"),
            "TIMEOUT [a]");
  EXPECT_EQ(OneCase("<failure>Error: thrown: \"Exceeded timeout of 5 ms for a hook.</failure>"),
            "FIXTURE_ERROR");
  EXPECT_EQ(OneCase("<failure>Error: no\n at _callCircusHook (c.js:1:1)</failure>"),
            "FIXTURE_ERROR");
  EXPECT_EQ(OneCase("<failure type='Error' message='Test timed out in 5ms.'/>"), "TIMEOUT [a]");
  EXPECT_EQ(OneCase("<failure>1 == 2\nAssertionError [ERR_ASSERTION]: 1 == 2</failure>"),
            "assertion AssertionError [a]");
  EXPECT_EQ(OneCase("<failure>no</failure>", "\"after each\" hook for x"), "FIXTURE_ERROR");
  EXPECT_EQ(OneCase("<failure type='testCodeFailure'>cause: TypeError [Error]: no</failure>"),
            "exception TypeError [a]");
  EXPECT_EQ(OneCase("<failure type='testCodeFailure'>signal: 'SIGSEGV'</failure>", "a.js"),
            "CRASH 11 []");
  EXPECT_EQ(OneCase("<failure type='Error' message='no'/>", "a.js"), "COLLECTION_ERROR");
  EXPECT_EQ(OneCase("<skipped type='todo'/><failure type='testCodeFailure'/>"), "skipped [a]");
  EXPECT_EQ(Cases("<testcase classname='f' name='s > a'><skipped/></testcase>"
                  "<testcase classname='f' name='s'><failure type='Error'/></testcase>"),
            "FIXTURE_ERROR; skipped [f::s > a]");
}

TEST(Junit, AnAssertionMayQuoteASignal) {
  EXPECT_EQ(OneCase("<failure type='AssertionError'>+ signal: 'SIGSEGV'</failure>"),
            "assertion AssertionError [a]");
}

TEST(Junit, RubyAndPhpTools) {
  EXPECT_EQ(OneCase("<failure type='RSpec::Expectations::ExpectationNotMetError'/>"),
            "assertion RSpec::Expectations::ExpectationNotMetError [a]");
  EXPECT_EQ(OneCase("<failure type='RSpec::Core::Pending::PendingExampleFixedError'/>"),
            "skipped [a]");
  EXPECT_EQ(OneCase("<failure type='a' message='no'>\nFailure:\na(T) [t.rb:5]:\nno</failure>"),
            "assertion [a]");
  EXPECT_EQ(OneCase("<error type='a' message='KeyError: no...'/>"), "exception KeyError [a]");
  EXPECT_EQ(OneCase("<error type='a'>t.rb:3:in 'T#setup'</error>"), "FIXTURE_ERROR");

  const std::string assertion = R"(<failure type='PHPUnit\Framework\ExpectationFailedException'>)"
                                "T::a\nFailed asserting that 8 is 0.</failure>";
  EXPECT_THAT(OneCase(assertion), ::testing::StartsWith("assertion"));
  EXPECT_EQ(MessageOfCase(assertion), "Failed asserting that 8 is 0.");
  const std::string risky = R"(<error type='PHPUnit\Framework\RiskyTestError'>T::a)";
  EXPECT_EQ(OneCase(risky + "\nExecution aborted after 1 second</error>"), "TIMEOUT [a]");
  EXPECT_EQ(OneCase(risky + "\nThis test did not perform any assertions</error>"), "skipped [a]");
  EXPECT_EQ(OneCase(R"(<error type='PHPUnit\Framework\Error'/>)", "Error"), "COLLECTION_ERROR");
}

TEST(Junit, GoAndRustTools) {
  const auto go = [](const std::string& text) {
    return OneCase("<failure message='Failed' type=''>=== RUN   a\n" + text + "</failure>");
  };
  EXPECT_EQ(go("    a_test.go:4: got 8\n--- FAIL: a (0.00s)\n"), "assertion [a]");
  EXPECT_EQ(go("--- FAIL: a (0.00s)\npanic: no\n[signal SIGSEGV: code=0x1]"),
            "exception panic [a]");
  EXPECT_EQ(go("panic: test timed out after 1s"), "TIMEOUT [a]");
  EXPECT_EQ(go("SIGABRT: abort\n"), "CRASH 6 [a]");
  EXPECT_EQ(go(""), "EARLY_EXIT");
  EXPECT_EQ(OneCase("<failure message='Failed'>panic: no</failure>", "TestMain"), "FIXTURE_ERROR");
  EXPECT_EQ(OneCase("<error message='Build error'/>", "[build failed]"), "BUILD_ERROR");

  const std::string panic = "<failure type='test failure'>thread 'a' (7) panicked at l.rs:1:4:\n";
  EXPECT_EQ(OneCase(panic + "assertion `left == right` failed</failure>"), "assertion panic [a]");
  EXPECT_EQ(MessageOfCase(panic + "no value\nnote: more</failure>"), "no value");
  EXPECT_EQ(OneCase("<failure type='test abort' message='process aborted with signal 11'/>"),
            "CRASH 11 [a]");
  EXPECT_EQ(OneCase("<failure type='test timeout'/>"), "TIMEOUT [a]");
  EXPECT_EQ(OneCase("<failure type='test failure with exit code 3'/>"), "EARLY_EXIT");
}

TEST(Junit, CppTools) {
  EXPECT_EQ(OneCase("<failure message='t.cc:3&#x0A;Expected equality'/>"), "assertion [a]");
  EXPECT_EQ(
      OneCase("<failure message='unknown file&#x0A;C++ exception thrown in the test body.'/>"),
      "exception [a]");
  EXPECT_EQ(OneCase("<failure message='unknown file&#x0A;C++ exception thrown in SetUp().'/>"),
            "FIXTURE_ERROR");
  EXPECT_EQ(OneCase("<failure message='1 == 2' type='CHECK'/>"), "assertion CHECK [a]");
  EXPECT_EQ(OneCase("<error type='TEST_CASE'>FAILED:\n  no</error>"), "exception [a]");
  EXPECT_EQ(OneCase("<error message='exception'>no</error>"), "exception [a]");
  EXPECT_EQ(OneCase("<error type='TEST_CASE'>FAILED:\n  SIGSEGV - Segmentation</error>"),
            "CRASH 11 [a]");
}

TEST(Junit, BatsBazelAndDotNet) {
  const auto bats = [](const std::string& text) {
    return OneCase("<failure type='failure'>" + text + "</failure>");
  };
  const std::string place = "(in test file a.bats, line 4)\n  `fee 100' failed";
  EXPECT_EQ(bats(place), "assertion [a]");
  EXPECT_EQ(bats(place + " with status 127"), "TOOL_MISSING");
  EXPECT_EQ(bats(place + " with status 139"), "CRASH 11 [a]");
  EXPECT_EQ(bats(place + " due to timeout"), "TIMEOUT [a]");
  EXPECT_EQ(bats("(from function `teardown' in test file a.bats, line 2)"), "FIXTURE_ERROR");

  EXPECT_EQ(OneCase("<error message='exited with error code 1'/>"), "NO_REPORT");
  EXPECT_EQ(OneCase("<error message='exited with error code 139'/>"), "CRASH 11 [a]");
  EXPECT_EQ(OneCase("<error message='exited with error code 142'/>"), "TIMEOUT [a]");

  const auto net = [](const std::string& message) {
    return OneCase("<failure type='failure' message='" + message + "'/>");
  };
  EXPECT_EQ(net("  Expected: 0\n  But was: 8"), "assertion [a]");
  EXPECT_EQ(net("System.IO.IOException : no"), "exception System.IO.IOException [a]");
  EXPECT_EQ(net("OneTimeSetUp: System.IO.IOException : no"), "FIXTURE_ERROR");
  EXPECT_EQ(net("Test execution timed out after 5 milliseconds"), "TIMEOUT [a]");
}

void Explain(const std::string& tool_output, const Trace& trace, Report& report) {
  const TempFolder folder = Scratch();
  Must(WriteFile(folder.path() / "a.c", ""));
  Must(WriteFile(folder.path() / "fee.c", ""));
  const runner::TreeView tree(runner::FolderStack(folder.path()), "/tree");
  const runner::TestFilePredicate is_test = [](const std::string& path) { return path == "a.c"; };
  const auto read = [&](const runner::Case& test, const runner::Termination& termination,
                        Report& into) {
    runner::cpp::ReadTestProgram({test.name(), termination, test.output(), tree, is_test}, into);
  };
  runner::ExplainProgramEnds(tool_output, trace, read, report);
}

// Summarises a report with one failed program named "a", as CTest 3.25 and Meson write it.
std::string FailedProgram(const std::string& tool_output, const Trace& trace = {},
                          const std::string& own_output = "") {
  Report report = ReportOfCases("<testcase name='a' classname='a'><failure/><system-out>" +
                                own_output + "</system-out></testcase>");
  Explain(tool_output, trace, report);
  return Summarize(report);
}

TEST(ProgramEnds, ComeFromWhatTheToolPrinted) {
  EXPECT_EQ(FailedProgram("\t  1 - a (Failed)\n"), "unspecified [a]");
  EXPECT_EQ(FailedProgram("\t  1 - a (SEGFAULT)\n"), "CRASH 11 [a]");
  EXPECT_EQ(FailedProgram("\t  1 - a (Timeout)      label\n"), "TIMEOUT [a]");
  EXPECT_EQ(FailedProgram("1/9 shop:unit / a  FAIL   0.01s   killed by signal 8 SIGFPE\n"),
            "CRASH 8 [a]");
  EXPECT_EQ(FailedProgram("1/9 a  FAIL   0.01s   exit status 127\n"), "TOOL_MISSING");
}

TEST(ProgramEnds, AnAbortIsACrashUnlessAnAssertionOrExceptionCausedIt) {
  const std::string aborted = "\t  1 - a (Subprocess aborted)\n";
  EXPECT_EQ(FailedProgram(aborted), "CRASH 6 [a]");
  EXPECT_EQ(FailedProgram(aborted, {}, "a: a.c:4: main: Assertion `fee == 0' failed."),
            "assertion [a]");
  EXPECT_EQ(FailedProgram(aborted, {}, "a: fee.c:4: fee: Assertion `total' failed."),
            "CRASH 6 [a]");
  EXPECT_EQ(FailedProgram(aborted, {}, "terminate called after throwing an instance of 'E'\n what"),
            "exception E [a]");
}

TEST(ProgramEnds, ComeFromTheTraceIfTheToolWasSilent) {
  const TracedProgram crashed = {.end = TracedProgram::End::kSignalled, .code = SIGSEGV};
  EXPECT_EQ(FailedProgram("", {.complete = true, .programs = {crashed}}), "CRASH 11 [a]");
  EXPECT_EQ(FailedProgram("", {.complete = true}), "unspecified [a]");
  EXPECT_EQ(FailedProgram("", {.complete = false}), "NO_REPORT");
}

TEST(ProgramEnds, ComeFromTheReportOfALaterCTest) {
  Report report = ReportOfCases(
      "<testcase name='a' classname='a' status='fail'>"
      "<failure message='SEGFAULT'/></testcase>");
  Explain("", {}, report);
  EXPECT_EQ(Summarize(report), "CRASH 11 [a]");
}

TEST(ProgramEnds, AMesonTimeoutIsNotAPass) {
  Report report = ReportOfCases("<testcase name='a' classname='shop'/>");
  Explain("1/1 a TIMEOUT  1.01s   killed by signal 15 SIGTERM\n", {}, report);
  EXPECT_EQ(Summarize(report), "TIMEOUT [shop::a]");
}

}  // namespace
}  // namespace faultline::testing
