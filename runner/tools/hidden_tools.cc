#include "runner/tools/hidden_tools.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <array>
#include <vector>

#include "common/text.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kLongestSign = 400;

enum class Meaning {
  kBegan,
  // These three sum a run up.
  kPassed,
  kFailed,
  kNothingRan,
  // It may be summing up tests that were all skipped.
  kNothingFailed,
  // It matters only if a tool goes on to report a failure.
  kCouldNotImport,
  // It matters only if the command fails, and no tool reports a failure.
  kNoScript,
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
    {R"(Ran \d+ tests? in [\d.]+s$)", kNothingFailed},
    {R"(OK \((skipped|expected failures)=\d+)", kNothingRan, v1::CAUSE_SKIPPED},
    {R"((ModuleNotFound|Import)Error: )", kCouldNotImport},
    {R"(FAILED \((failures|errors)=\d+)", kFailed},
    // node --test
    {R"(\s*failureType: '(hookFailed|cancelledByParent))", kBroken, v1::CAUSE_FIXTURE_ERROR},
    {R"(\s*failureType: 'testTimeoutFailure')", kBroken, v1::CAUSE_TIMEOUT},
    {R"((not ok \d+ -|\xE2\x9C\x96) (/.*|\S*(test|spec)\S*)\.[cm]?[jt]s( \([\d.]+ms\))?$)", kBroken,
     v1::CAUSE_COLLECTION_ERROR},
    {R"((ok \d+ -|\xE2\x9C\x94) (/.*|\S*(test|spec)\S*)\.[cm]?[jt]s( \([\d.]+ms\))?$)", kBroken,
     v1::CAUSE_NOTHING_MATCHED},
    {R"((#|\xE2\x84\xB9) fail [1-9]\d*$)", kFailed},
    {R"((#|\xE2\x84\xB9) pass [1-9]\d*$)", kPassed},
    {R"((#|\xE2\x84\xB9) pass 0$)", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
    {R"(\s*(error: .|Error( \[\w+\])?: )?Cannot find (module|package) ')", kCouldNotImport},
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
    {R"(--- PASS: \S+ \()", kPassed},
    {R"(ok  \t\S+\t)", kNothingFailed},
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
    // An interpreter, make or npm that does not find what it is to run
    {R"(\S*(python|pypy)[\d.]*t?: (can't open file '|No module named ))", kNoScript},
    {R"(\S*sh: 0: (cannot|Can't) open |Can't open perl script )", kNoScript},
    {R"(\S*ruby[\d.]*: No such file or directory -- |Could not open input file: )", kNoScript},
    {R"(  requireStack: \[\]$|npm (ERR!|error) Missing script: )", kNoScript},
    {R"(g?make(\[\d+\])?: \*\*\* No rule to make target \S+\.  Stop)", kNoScript},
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

Obstacle AtOdds(std::string_view ending, std::string_view line) {
  return MakeObstacle(
      v1::CAUSE_NO_REPORT,
      fmt::format("the command {}, but a test tool in it said: {}", ending, Trim(line)));
}

}  // namespace

bool HiddenTools::UnittestRanSome(std::string_view line) {
  static const Pattern kRan(R"(^Ran (\d{1,9}) tests? in )");
  static const Pattern kExcused(R"(^OK \(\D+(\d{1,9})(?:\D+(\d{1,9}))?)");
  kRan.Find(line, unittest_total_);
  int excused = 0;
  std::string more;
  return kExcused.Find(line, excused, more) && excused + std::stoi("0" + more) < unittest_total_;
}

void HiddenTools::OnLine(std::string_view line) {
  const Sign* sign = line.empty() ? nullptr : FindSign(line);
  if (sign == nullptr) return;
  const Meaning meaning = UnittestRanSome(line) ? kPassed : sign->meaning;
  const auto keep_first = [&](Meaning wanted, std::string& kept) {
    if (meaning == wanted && kept.empty()) kept = line;
  };
  keep_first(kPassed, passed_);
  keep_first(kFailed, failed_);
  keep_first(kNothingFailed, nothing_failed_);
  keep_first(kCouldNotImport, could_not_import_);
  keep_first(kNoScript, no_script_);
  if (meaning == kNothingRan && !nothing_ran_) nothing_ran_ = Quoting(sign->cause, line);
  if (meaning == kBroken && !broken_) broken_ = Quoting(sign->cause, line);
  if (meaning == kBegan) unfinished_ = true;
  if (meaning == kPassed || meaning == kFailed || meaning == kNothingRan) unfinished_ = false;
}

std::optional<Obstacle> HiddenTools::Objection(bool exited_zero) const {
  if (broken_) return broken_;
  if (unfinished_) {
    return MakeObstacle(v1::CAUSE_EARLY_EXIT,
                        "a test tool in the command began but never finished");
  }
  if (!failed_.empty()) {
    if (!could_not_import_.empty()) return Quoting(v1::CAUSE_IMPORT_ERROR, could_not_import_);
    if (exited_zero) return AtOdds("succeeded", failed_);
    return std::nullopt;
  }
  if (!exited_zero && !no_script_.empty()) {
    // Node gives the name on an earlier line.
    const bool from_node = Contains(no_script_, "requireStack") && !could_not_import_.empty();
    return MakeObstacle(v1::CAUSE_NOTHING_MATCHED, from_node ? could_not_import_ : no_script_);
  }
  if (passed_.empty()) {
    const bool skipped = nothing_ran_ && nothing_ran_->cause() == v1::CAUSE_SKIPPED;
    if (skipped || nothing_failed_.empty()) return nothing_ran_;
  }
  if (exited_zero) return std::nullopt;
  return AtOdds("failed", passed_.empty() ? nothing_failed_ : passed_);
}

}  // namespace faultline::runner
