#include "runner/reports/tap.h"

#include <optional>
#include <string>

#include "common/text.h"
#include "gmock/gmock.h"
#include "tests/runner/reports/summary.h"

namespace faultline::testing {
namespace {

std::optional<runner::Report> ReportOfTap(const std::string& output) {
  const auto reader = runner::MakeTapReader();
  for (const std::string_view line : Lines(output)) reader->OnLine(line);
  return reader->Finish({});
}

std::string Tap(const std::string& output) {
  const std::optional<runner::Report> report = ReportOfTap(output);
  return report ? Summarize(*report) : "no TAP";
}

// Summarises a stream whose only point, "a", is not ok.
std::string NotOk(const std::string& diagnostics) {
  return Tap("1..1\nnot ok 1 a\n" + diagnostics);
}

TEST(Tap, IsNotFoundInOrdinaryOutput) {
  EXPECT_EQ(Tap("building\nok\nok  \tshop\t0.1s\nok 1 file copied\nnot ok\n"), "no TAP");
}

TEST(Tap, ReadsPointsAndDirectives) {
  EXPECT_EQ(Tap("TAP version 14\n1..6\nok 1 - a\nnot ok 2 b\nok 3\nok 4 c # SKIP why\n"
                "not ok 5 d # todo\nok 6 - e \\# skip # time=1ms\n"),
            "passed [a]; assertion [b]; passed [test 3]; skipped [c]; skipped [d]; "
            "passed [e # skip]");
  EXPECT_EQ(Tap("ok\nnot ok\n1..2\n"), "passed [test 1]; assertion [test 2]");
  EXPECT_EQ(Tap("1..0 # Skipped: no database\n"), "skipped [every test]");
}

TEST(Tap, IgnoresWhatTestsPrint) {
  EXPECT_EQ(Tap("ok\n1..2\nok 1 a\nok\nnoise\nok 2 b\nok\n"), "passed [a]; passed [b]");
  EXPECT_EQ(NotOk("  ---\n  got: |\n    ok 2 b\n    1..9\n  ...\n"), "assertion [a]");
}

TEST(Tap, RequiresThePlannedNumberOfPoints) {
  EXPECT_EQ(Tap("1..2\nnot ok 1 a\n"), "EARLY_EXIT; assertion [a]");
  EXPECT_EQ(Tap("1..1\nok 1 a\nok 2 b\n"), "EARLY_EXIT; passed [a]; passed [b]");
  EXPECT_EQ(Tap("TAP version 13\nok 1 a\n"), "EARLY_EXIT; passed [a]");
  EXPECT_EQ(Tap("1..1\nnot ok 1 a\nBail out! no database\n"), "FIXTURE_ERROR; assertion [a]");
  EXPECT_THAT(ReportOfTap("1..2\nok 1\nno such table\n")->obstacles(0).problem().message(),
              ::testing::EndsWith("1 of the 2 tests that it planned: no such table"));
}

TEST(Tap, ReadsSeveralStreams) {
  EXPECT_EQ(Tap("a.t ..\nok 1 a\n1..1\nok\nb.t ..\n1..1\nok 1 b\nc.t ..\nnot ok 1 c\n1..1\n"),
            "passed [a]; passed [b]; assertion [c]");
  EXPECT_EQ(Tap("ok 1 a\nok 1 b\n1..1\n"), "EARLY_EXIT; passed [a]; passed [b]");
}

TEST(Tap, ReadsSubtests) {
  EXPECT_EQ(Tap("# Subtest: s\n    ok 1 a\n    not ok 2 b\n    1..2\nnot ok 1 s\n1..1\n"),
            "passed [s::a]; assertion [s::b]");
  EXPECT_EQ(Tap("    ok 1 a\n    1..1\nok 1 s\n1..1\n"), "passed [s::a]; passed [s]");
  EXPECT_EQ(Tap("    ok 1 a # SKIP\n    1..1\nok 1 s\n1..1\n"), "skipped [s::a]");
  EXPECT_EQ(Tap("    not ok 1 a\n    1..1\nnot ok 1 s # TODO\n1..1\n"),
            "skipped [s::a]; skipped [s]");
  EXPECT_EQ(Tap("    1..2\n    ok 1 a\nnot ok 1 s\n1..1\n"), "EARLY_EXIT; passed [s::a]");
}

TEST(Tap, Node) {
  const auto node = [](const std::string& type, const std::string& more = "") {
    return NotOk("  ---\n  failureType: '" + type + "'\n  error: 'no'\n" + more + "  ...\n");
  };
  EXPECT_EQ(node("testCodeFailure", "  name: 'AssertionError'\n"), "assertion AssertionError [a]");
  EXPECT_EQ(node("testCodeFailure", "  name: 'TypeError'\n"), "exception TypeError [a]");
  EXPECT_EQ(node("testCodeFailure"), "exception [a]");
  EXPECT_EQ(node("hookFailed"), "FIXTURE_ERROR");
  EXPECT_EQ(node("testTimeoutFailure"), "TIMEOUT [a]");
  EXPECT_EQ(Tap("not ok 1 - /a.js\n  ---\n  signal: 'SIGSEGV'\n  ...\n1..1\n"), "CRASH 11 []");
  EXPECT_EQ(Tap("not ok 1 - /a.js\n1..1\n"), "COLLECTION_ERROR");
  EXPECT_EQ(Tap("ok 1 - /a.js\nok 2 - empty\n  ---\n  type: 'suite'\n  ...\n1..2\n"), "");
}

TEST(Tap, Tape) {
  const auto tape = [](const std::string& point, const std::string& operator_name) {
    return Tap("TAP version 13\n# fee\nok 1 x\nnot ok 2 " + point + "\n  ---\n    operator: " +
               operator_name + "\n  ...\n# tax\nok 3 x\n\n1..3\n# tests 3\n# pass  2\n");
  };
  EXPECT_EQ(tape("should be equal", "equal"), "assertion [fee]; passed [tax]");
  EXPECT_EQ(tape("TypeError: no", "error"), "exception TypeError [fee]; passed [tax]");
  EXPECT_EQ(tape("fee timed out after 5ms", "fail"), "TIMEOUT [fee]; passed [tax]");
  EXPECT_EQ(tape("test exited without ending: fee", "fail"), "EARLY_EXIT; passed [tax]");
  EXPECT_EQ(Tap("TAP version 13\n# fee\nok 1 x\nRangeError: no\n    at Test.run "
                "(/n/tape/lib/test.js:1:1)"),
            "exception RangeError [fee]");
}

TEST(Tap, Ava) {
  EXPECT_EQ(NotOk("  ---\n    name: AssertionError\n    assertion: t.is()\n  ...\n"),
            "assertion AssertionError [a]");
  EXPECT_EQ(NotOk("  ---\n    name: AssertionError\n    details:\n"
                  "      'Error thrown in test:': |-\n        TypeError {\n        }\n  ...\n"),
            "exception TypeError [a]");
  EXPECT_EQ(NotOk("  ---\n    message: Test timeout exceeded\n  ...\n"), "TIMEOUT [a]");
  EXPECT_EQ(Tap("not ok 1 - beforeEach hook for a\n1..1\n"), "FIXTURE_ERROR");
}

TEST(Tap, Bats) {
  const std::string place = "# (in test file a.bats, line 4)\n#   `fee' failed";
  EXPECT_EQ(NotOk(place), "assertion [a]");
  EXPECT_THAT(ReportOfTap("1..1\nnot ok 1 a\n" + place)->cases(0).problem().trace(),
              ::testing::HasSubstr("a.bats:4"));
  EXPECT_EQ(NotOk(place + " with status 127"), "TOOL_MISSING");
  EXPECT_EQ(NotOk(place + "\n\nBW01: `run`'s command `fee 1` exited with code 127"),
            "TOOL_MISSING; assertion [a]");
  EXPECT_EQ(NotOk("# (from function `setup' in test file a.bats, line 1)"), "FIXTURE_ERROR");
  EXPECT_EQ(Tap("1..1\nnot ok 1 a # timeout after 1s\n" + place + " due to timeout"),
            "TIMEOUT [a]");
}

TEST(Tap, Perl) {
  EXPECT_EQ(NotOk("#   Failed test 'a'\n#   at a.t line 1.\n#  got: '1'\n"), "assertion [a]");
  EXPECT_EQ(NotOk("#   Failed test 'a'\n#     Tried to use 'Fee'.\n"), "IMPORT_ERROR");
  EXPECT_EQ(Tap("not ok 1 - Fee->can('free')\n1..1\n"), "COLLECTION_ERROR");
  EXPECT_EQ(
      Tap("ok 1 a\n# Tests were run but no plan was declared and done_testing() was not seen."),
      "EARLY_EXIT; passed [a]");
}

TEST(Tap, Glib) {
  const std::string start = "# random seed: R02S1\n1..2\nok 1 /a\n";
  const std::string words = "ERROR:t.c:2:b: assertion failed: (fee == 0)\n";
  EXPECT_EQ(Tap(start + "ok 2 /b\n"), "passed [/a]; passed [/b]; passed [(test program)]");
  EXPECT_EQ(Tap(start + "Bail out! " + words), "passed [/a]; assertion [(test program)]");
  EXPECT_EQ(Tap(start + "not ok /b - " + words + "Bail out!\n"), "passed [/a]; assertion [/b]");
  EXPECT_EQ(Tap(start + "Bail out! GLib-FATAL-WARNING: no\n"), "FIXTURE_ERROR; passed [/a]");
}

TEST(Tap, IsUnusablePastItsLimit) {
  const auto reader = runner::MakeTapReader();
  reader->OnLine("TAP version 13");
  const std::string line = "ok " + std::string(4000, 'x');
  for (int point = 0; point < 10'000; ++point) reader->OnLine(line);
  EXPECT_EQ(Summarize(*reader->Finish({})), "NO_REPORT");
}

}  // namespace
}  // namespace faultline::testing
