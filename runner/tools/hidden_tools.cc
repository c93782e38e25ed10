#include "runner/tools/hidden_tools.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <array>
#include <vector>

#include "common/text.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kLongestSign = 400;

enum class Meaning {
  kBegan,
  // These three sum a run up.
  kPassed,
  kFailed,
  kNothingRan,
  // No verdict is possible, whatever else happened.
  kBroken,
};

struct Sign {
  // Matches at the start of a line.
  const char* pattern;
  Meaning meaning;
  v1::Cause cause = v1::CAUSE_UNSPECIFIED;
};

using enum Meaning;

// The first that matches a line counts.
constexpr auto kSigns = std::to_array<Sign>({
    // pytest
    {R"(=+ test session starts =+$)", kBegan},
    {R"((E +|(FAILED|ERROR) \S+ - )(ModuleNotFound|Import)Error\b)", kBroken,
     v1::CAUSE_IMPORT_ERROR},
    {R"(ImportError while (importing|loading) )", kBroken, v1::CAUSE_IMPORT_ERROR},
    {R"(!+ Interrupted: \d+ errors? during collection)", kBroken, v1::CAUSE_COLLECTION_ERROR},
    {R"(!+ (_pytest.outcomes.Exit|KeyboardInterrupt))", kBroken, v1::CAUSE_EARLY_EXIT},
    {R"(\S*(py\.?test\S*|__main__.py): error: |INTERNALERROR>)", kBroken, v1::CAUSE_NO_REPORT},
    {R"(\S*python[\d.]*: No module named (pytest|unittest)$)", kBroken, v1::CAUSE_TOOL_MISSING},
    {R"((=+ )?(\d+ \w+, )*\d+ errors?(, \d+ \w+)* in [\d.]+s)", kBroken, v1::CAUSE_FIXTURE_ERROR},
    {R"((=+ )?\d+ failed(, \d+ [\w ]+)* in [\d.]+s)", kFailed},
    {R"((=+ )?\d+ passed(, \d+ [\w ]+)* in [\d.]+s)", kPassed},
    {R"((=+ )?\d+ (skipped|deselected, \d+ x\w+|x\w+)(, \d+ \w+)* in [\d.]+s)", kNothingRan,
     v1::CAUSE_SKIPPED},
    {R"((=+ )?(no tests ran|\d+ (deselected|warnings?)(, \d+ \w+)*) in [\d.]+s)", kNothingRan,
     v1::CAUSE_NOTHING_MATCHED},
    // unittest
    {R"(ERROR: \S+ \(unittest\.loader\._FailedTest)", kBroken, v1::CAUSE_COLLECTION_ERROR},
    {R"(ERROR: (setUp|tearDown)(Class|Module) |  File ".*", line \d+, in _call(SetUp|TearDown)$)",
     kBroken, v1::CAUSE_FIXTURE_ERROR},
    {R"(Ran 0 tests in [\d.]+s$)", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
    {R"(OK \((skipped|expected failures)=\d+)", kNothingRan, v1::CAUSE_SKIPPED},
    {R"(FAILED \((failures|errors)=\d+)", kFailed},
    // node --test
    {R"(\s*failureType: '(hookFailed|cancelledByParent))", kBroken, v1::CAUSE_FIXTURE_ERROR},
    {R"(\s*failureType: 'testTimeoutFailure')", kBroken, v1::CAUSE_TIMEOUT},
    {R"((not ok \d+ -|\xE2\x9C\x96) \S+\.[cm]?[jt]s( \([\d.]+ms\))?$)", kBroken,
     v1::CAUSE_COLLECTION_ERROR},
    {R"((ok \d+ -|\xE2\x9C\x94) \S+\.[cm]?[jt]s( \([\d.]+ms\))?$)", kBroken,
     v1::CAUSE_NOTHING_MATCHED},
    {R"((#|\xE2\x84\xB9) fail [1-9]\d*$)", kFailed},
    {R"((#|\xE2\x84\xB9) pass [1-9]\d*$)", kPassed},
    {R"((#|\xE2\x84\xB9) pass 0$)", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
    // Mocha, and Playwright
    {R"(\s+(\d+\) )?.(before|after) (all|each). hook)", kBroken, v1::CAUSE_FIXTURE_ERROR},
    {R"(\s*Exception during run: |.*\bat .*\(.*/mocha/lib/nodejs/esm-utils)", kBroken,
     v1::CAUSE_COLLECTION_ERROR},
    {R"(\s+(Error: Timeout|Test timeout) of \d+ms exceeded)", kBroken, v1::CAUSE_TIMEOUT},
    {R"(  [1-9]\d* (failing|failed|flaky)$)", kFailed},
    {R"(  [1-9]\d* (passing|passed) \([\d.]+m?[sm]\)$)", kPassed},
    {R"(  0 passing \(|  \d+ skipped$|(Error: )?No test(s| files) found)", kNothingRan,
     v1::CAUSE_NOTHING_MATCHED},
    // Jest and Vitest
    {R"(\s+\S+ Test suite failed to run$|\S+ Failed Suites \d+ )", kBroken,
     v1::CAUSE_COLLECTION_ERROR},
    {R"(\S+ Unhandled Errors \S+$)", kBroken, v1::CAUSE_FIXTURE_ERROR},
    {R"(\s*Tests:?  +\d+ failed)", kFailed},
    {R"(\s*Tests:?  +(\d+ \w+(,| \|) )*\d+ passed)", kPassed},
    {R"(\s*Tests:?  +(\d+ (skipped|todo|total)|no tests))", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
    // go test
    {R"(FAIL\t\S+ \[(build|setup) failed\]$)", kBroken, v1::CAUSE_BUILD_ERROR},
    {R"(panic: test timed out after )", kBroken, v1::CAUSE_TIMEOUT},
    {R"(ok  \t.*\[no tests to run\]$|\?   \t.*\[no test files\]$)", kNothingRan,
     v1::CAUSE_NOTHING_MATCHED},
    {R"(--- SKIP: \S+ \()", kNothingRan, v1::CAUSE_SKIPPED},
    {R"(--- FAIL: \S+ \()", kFailed},
    {R"(--- PASS: \S+ \(|ok  \t\S+\t)", kPassed},
    // cargo test
    {R"(running [1-9]\d* tests?$)", kBegan},
    {R"(error: could not compile `)", kBroken, v1::CAUSE_BUILD_ERROR},
    {R"(test result: FAILED\. )", kFailed},
    {R"(test result: ok\. 0 passed)", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
    {R"(test result: ok\. )", kPassed},
    // GoogleTest and CTest
    {R"(\[=+\] Running [1-9]\d* tests? from )", kBegan},
    {R"(.* thrown in (SetUp|TearDown)\w*\(\)\.$|\[  FAILED  \] \S+: SetUpTestSuite or)", kBroken,
     v1::CAUSE_FIXTURE_ERROR},
    {R"(\[  FAILED  \] \d+ tests?, listed below|The following tests FAILED:)", kFailed},
    {R"(\[  PASSED  \] 0 tests|No tests were found!!!)", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
    {R"(\[  PASSED  \] \d+ tests?| *\d+/\d+ Test +#\d+: .* Passed +[\d.]+ sec)", kPassed},
    {R"( *\d+/\d+ Test +#\d+: .*\*\*\*(Skipped|Not Run \(Disabled\)))", kNothingRan,
     v1::CAUSE_SKIPPED},
    {R"( *\d+/\d+ Test +#\d+: .*\*\*\*Not Run)", kBroken, v1::CAUSE_BUILD_ERROR},
    {R"( *\d+/\d+ Test +#\d+: .*\*\*\*Timeout)", kBroken, v1::CAUSE_TIMEOUT},
    {R"( *\d+/\d+ Test +#\d+: .*\*\*\*Exception)", kBroken, v1::CAUSE_CRASH},
});

const Sign* FindSign(std::string_view line) {
  static const RE2::Set kAll = [] {
    RE2::Set set(RE2::Latin1, RE2::ANCHOR_START);
    for (const Sign& sign : kSigns) set.Add(sign.pattern, nullptr);
    set.Compile();
    return set;
  }();
  line = line.substr(0, kLongestSign);
  std::vector<int> matches;
  if (!kAll.Match({line.data(), line.size()}, &matches)) return nullptr;
  return &kSigns[std::ranges::min(matches)];
}

Obstacle Quoting(v1::Cause cause, std::string_view line) {
  return MakeObstacle(cause, fmt::format("a test tool in the command said: {}", Trim(line)));
}

}  // namespace

void HiddenTools::OnLine(std::string_view line) {
  const Sign* sign = line.empty() ? nullptr : FindSign(line);
  if (sign == nullptr) return;
  if (sign->meaning != kBroken) unfinished_ = sign->meaning == kBegan ? line : "";
  if (sign->meaning == kPassed && passed_.empty()) passed_ = line;
  if (sign->meaning == kFailed && failed_.empty()) failed_ = line;
  if (sign->meaning == kNothingRan && !nothing_ran_) nothing_ran_ = Quoting(sign->cause, line);
  if (sign->meaning == kBroken && !broken_) broken_ = Quoting(sign->cause, line);
}

std::optional<Obstacle> HiddenTools::Objection(bool exited_zero) const {
  if (broken_) return broken_;
  if (!unfinished_.empty()) {
    return MakeObstacle(v1::CAUSE_EARLY_EXIT,
                        "a test tool in the command began but never finished");
  }
  if (passed_.empty() && failed_.empty()) return nothing_ran_;
  if (exited_zero == failed_.empty()) return std::nullopt;
  return MakeObstacle(
      v1::CAUSE_NO_REPORT,
      fmt::format("the command {}, but a test tool in it said: {}",
                  exited_zero ? "succeeded" : "failed", Trim(exited_zero ? failed_ : passed_)));
}

}  // namespace faultline::runner
