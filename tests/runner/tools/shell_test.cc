// Tests shell tests that use a variable, function or parameter that the project lacks.

#include <string>
#include <vector>

#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {
namespace {

constexpr const char* kShopScript = R"sh(SMALL=5
# LARGE=500 is to come.
fee() { if [ "$1" -gt 100 ]; then echo 0; else echo 8; fi; }
is_free() {
  [ "$1" -gt 100 ]
}
sum() { echo $(($1 + $1)); }
first() { for word; do echo "$word"; return; done; }
label() { echo "$1"; }
receipt() { label total 8; }
)sh";

// The body starts at line 3.
Scenario InBats(const std::string& name, const std::string& body, const std::string& expected,
                const std::string& rest = "") {
  const std::string test =
      "setup() { . \"$BATS_TEST_DIRNAME/../lib/shop.sh\"; }\n@test a {\n" + body + "\n}\n" + rest;
  return {.name = name,
          .files = {{"lib/shop.sh", kShopScript}, {"test/a.bats", test}},
          .argv = {"bats", "test"},
          .expected = "failed [a] assertion at " + expected};
}

Scenario InScript(const std::string& name, const std::string& body, const std::string& expected,
                  v1::FailsBy fails_by = v1::FAILS_BY_EXIT_CODE) {
  return {.name = name,
          .files = {{"lib/shop.sh", kShopScript},
                    {"test/a.sh", ". \"$(dirname \"$0\")/../lib/shop.sh\"\n" + body + "\n"}},
          .argv = {"sh", "test/a.sh"},
          .expected = expected,
          .fails_by = fails_by};
}

const std::vector<Scenario> kShellNames = {
    InBats("NewVariable", R"sh([ "$(fee $LARGE)" = 0 ])sh", "test/a.bats:3 missing LARGE"),
    InBats("NewVariableInArithmetic", "run fee $((LARGE + 1))\n[ $output = 0 ]",
           "test/a.bats:4 missing LARGE"),
    InBats("NewVariableGivenToTheSource", "is_free $LARGE", "lib/shop.sh:5 missing LARGE"),
    InBats("NewVariableInAHelper", R"sh([ "$(large_fee)" = 0 ])sh", "test/a.bats:3 missing LARGE",
           "large_fee() {\n  fee \"${LARGE}\"\n}\n"),
    InBats("NewFunctionSilenced", R"sh([ "$(tax 5 2>/dev/null)" = 1 ])sh",
           "test/a.bats:3 missing tax"),
    InBats("NewParameter", R"sh([ "$(fee 50 "next day" 2>&1)" = 20 ])sh",
           "test/a.bats:3 missing fee $2"),
    InBats("ParameterThatATypoIgnores", R"sh([ "$(sum 1 2)" = 3 ])sh", "test/a.bats:3"),
    InBats("AnyNumberOfParameters", R"sh([ "$(first a b)" = b ])sh", "test/a.bats:3"),
    InBats("ParameterThatTheProjectPasses", R"sh([ "$(label total 8)" = "total 8" ])sh",
           "test/a.bats:3"),
    InBats("KnownNames",
           "total=100; read -r one two <<< '1 2' # $LARGE\n"
           "run awk '{ print $gone }' /dev/null\n"
           "[ \"$(fee $total$SMALL$two$HOME 2>&1)\" = 0 ]\n"
           "fee $LARGE",
           "test/a.bats:5", "unused() {\n  fee $LARGE\n}\n"),
    InScript("ScriptWithANewVariable", R"sh([ "$(fee $LARGE)" = 0 ])sh",
             "failed [] unspecified missing LARGE; by exit code"),
    InScript("ScriptWithANewFunction", "if tax 5 >/dev/null 2>&1; then exit 0; fi; exit 1",
             "failed [] unspecified missing tax; by exit code"),
    InScript("ScriptThatStopsBeforeANewVariable",
             "is_free 100 || { echo 'not free at 100'; exit 1; }\nis_free $LARGE",
             "failed [] unspecified; by exit code"),
    InScript("TapWithAnOldAndANewVariable",
             "echo 1..2\n"
             "is_free $SMALL && echo 'ok 1 - old' || echo 'not ok 1 - old'\n"
             "if is_free $LARGE; then\n  echo ok 2 - new\nelse\n  echo not ok 2 - new\nfi\nexit 1",
             "failed [new] assertion missing LARGE; failed [old] assertion",
             v1::FAILS_BY_UNSPECIFIED),
};

FAULTLINE_SCENARIOS(ShellNames, kShellNames);

}  // namespace
}  // namespace faultline::testing
