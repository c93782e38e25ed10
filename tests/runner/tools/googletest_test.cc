#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {
namespace {

std::string Sample() {
  return BuildFolder() / "tests/bin/googletest_sample";
}

Files Source() {
  return {{"sample.cc", Must(ReadFile(SourceFolder() / "tests/runner/tools/sample/sample.cc"))}};
}

Scenario Selecting(const std::string& name, const std::string& filter, const std::string& expected,
                   const std::string& expected_message = "", v1::FailsBy fails_by = {}) {
  return {name,     Source(),         {Sample(), "--gtest_filter=" + filter},
          expected, expected_message, fails_by};
}

// The command creates the binary and passes no GoogleTest flag, so only its content identifies it.
Scenario Built(const std::string& name, const std::string& program, const std::string& filter,
               const std::string& expected) {
  return {.name = name,
          .argv = {"sh", "-c", "cp '" + program + "' built && ./built"},
          .expected = expected,
          .env = {{"GTEST_FILTER", filter}}};
}

std::vector<Scenario> Scenarios() {
  return {
      Selecting("Pass", "Body.Passes", "passed [Body.Passes]"),
      Selecting("Assertion", "Body.Asserts", "failed [Body.Asserts] assertion at sample.cc:33",
                "Expected equality"),
      Selecting("Exception", "Body.Throws", "failed [Body.Throws] exception exception", "no fee"),
      Selecting("NoMatch", "Other.*", "NOTHING_MATCHED"),
      Selecting("Skipped", "Body.Skips", "SKIPPED"),
      Selecting("Disabled", "Body.DISABLED_Off", "SKIPPED"),
      Selecting("SetUpAsserts", "SetUpAsserts.*", "FIXTURE_ERROR at sample.cc:14"),
      Selecting("SetUpThrows", "SetUpThrows.*", "FIXTURE_ERROR exception", "no database"),
      Selecting("SuiteThrows", "SuiteThrows.*:Body.Asserts", "FIXTURE_ERROR"),
      Selecting("ExitZero", "Body.Exits", "EARLY_EXIT"),
      Selecting("Crash", "Body.Aborts", "CRASH SIGABRT"),
      Selecting("DeclaredCrash", "Body.Aborts", "failed [Body.Aborts] crash SIGABRT", "",
                v1::FAILS_BY_CRASH),
      Selecting("DeathTest", "Body.ExpectsADeath", "passed [Body.ExpectsADeath]"),
      {"Flags",
       {},
       {Sample(), "--gtest_filter=*Passes", "--gtest_repeat=3", "--gtest_shuffle",
        "--gtest_output=json:own.json"},
       "passed [Body.Passes]; off: random order, reruns"},
      {"NotBuilt", {}, {"build/tests", "--gtest_filter=*"}, "TOOL_MISSING", "build/tests"},
      {"DoesNotCompile",
       {{"t.cc", "\nint main() { return tax(); }"}},
       {"sh", "-c", "g++ t.cc -o t && ./t --gtest_filter=A.b"},
       "BUILD_ERROR at t.cc:2 missing tax"},
      Built("RecognisedWithAReport", Sample(), "Body.Skips", "SKIPPED"),
      Built("RecognisedWithoutAReport", Sample(), "Body.Exits", "EARLY_EXIT"),
      Built("AnotherProgram", "/bin/false", "", "NO_EVIDENCE"),
  };
}

FAULTLINE_SCENARIOS(GoogleTest, Scenarios());

}  // namespace
}  // namespace faultline::testing
