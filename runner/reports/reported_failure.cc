#include "runner/reports/reported_failure.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <deque>
#include <utility>

#include "common/text.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

// A pattern by which a producer (a tool that writes JUnit XML or TAP) shows that a failure did not
// come from the case's body.
struct CausePattern {
  CausePattern(v1::Cause matched_cause, std::string ReportedFailure::* searched_field,
               std::string_view expression)
      : cause(matched_cause), field(searched_field), pattern(expression) {}

  v1::Cause cause;
  std::string ReportedFailure::* field;
  Pattern pattern;
};

constexpr auto kInName = &ReportedFailure::name;
constexpr auto kInType = &ReportedFailure::type;
constexpr auto kInMessage = &ReportedFailure::message;
constexpr auto kInText = &ReportedFailure::text;

// The comments beside the patterns in this file name the producers that write each text.
void AddLoadPatterns(std::deque<CausePattern>& patterns) {
  // go-junit-report, and gotestsum.
  patterns.emplace_back(v1::CAUSE_BUILD_ERROR, kInName, R"(^\[(build|setup) failed\]$)");
  patterns.emplace_back(v1::CAUSE_BUILD_ERROR, kInText,
                        R"((?m)^FAIL\s+\S+ \[(build|setup) failed\])");
  // Test::More's use_ok and require_ok, and bats's load.
  patterns.emplace_back(v1::CAUSE_IMPORT_ERROR, kInName, R"(^(use|require) [\w:]+;$)");
  patterns.emplace_back(v1::CAUSE_IMPORT_ERROR, kInText,
                        "Tried to (use|require) '|bats_load_safe: ");
  // Perl's errors from a `require` inside a test, when the test prints them.
  patterns.emplace_back(v1::CAUSE_IMPORT_ERROR, kInText,
                        R"(Compilation failed in require|Can't locate \S+ in @INC)");
  patterns.emplace_back(v1::CAUSE_TOOL_MISSING, kInText,
                        "(?m): command not found$|' failed with status 12[67]$");

  const auto add = [&](auto field, std::string_view pattern) {
    patterns.emplace_back(v1::CAUSE_COLLECTION_ERROR, field, pattern);
  };
  add(kInMessage, "^(collection failure|Test suite failed to run)");  // pytest, jest-junit
  add(kInName, "^(initializationError|failed to execute tests)$");    // JUnit, Gradle
  add(kInName, "^Test suite failed to run|^bats-gather-tests$");
  add(kInName, R"(^\S+ exited (with a non-zero exit code|due to)|^No tests found in )");  // AVA
  add(kInName, R"(->can\(.*\)$)");                                                        // can_ok
  add(kInType, R"(^PHPUnit\\Framework\\(Error|Warning)$)");
  add(&ReportedFailure::class_name, R"(^unittest\.loader\._FailedTest$)");
}

void AddHookPatterns(std::deque<CausePattern>& patterns) {
  const auto add = [&](auto field, std::string_view pattern) {
    patterns.emplace_back(v1::CAUSE_FIXTURE_ERROR, field, pattern);
  };
  add(kInName, "^(|classMethod|executionError|TestMain|Unhandled (Error|Rejection))$");
  add(kInName, R"(^@(Before|After)\w+ |^(setUp|tearDown)(Class|Module)\b)");  // TestNG, unittest
  add(kInName, R"(.(before|after) (all|each). hook)");                        // Mocha
  add(kInName, R"((^| )(before|after)(Each)?(\.always)? hook( for |$))");     // AVA
  add(kInName, "^(setup|teardown)_(file|suite)( failed)?$");                  // bats
  add(kInName, "^Test execution failure: |^Uncaught error outside test suite");
  add(kInType, "^(hookFailed|cancelledByParent)$");                                  // Node
  add(kInMessage, "^failed on (setup|teardown)|^(test )?(setup|teardown) failure");  // pytest
  add(kInMessage, "thrown in (SetUp|TearDown|the test fixture)");                    // GoogleTest
  add(kInMessage, "^Hook timed out in ");                                            // Vitest
  add(kInMessage, "(?m)^(OneTime)?(SetUp|TearDown) ?:");                             // NUnit
  add(kInText, R"(_callCircusHook|Exceeded timeout of .* for a hook|"\w+" hook\.)");
  // The frames of JUnit 5, JUnit 4 and TestNG.
  add(kInText, R"(\.(invoke(Before|After)(Each|All)|invokeTestInstancePostProcessors|)"
               R"(instantiateTestClass|invokeConfigurationMethod))");
  add(kInText, R"(invokeExplosively\(.*\s+at \S+\.Run(Befores|Afters)\.)");
  // The frames of hooks with fixed names, in Java and .NET, Python, Ruby and bats.
  add(kInText, R"(\.(setUp|tearDown|SetUp|TearDown)\w*\(.*(\)| in .*)(\r?\n|$))");
  add(kInText, R"((?m)(^\s+(async )?def|, in) (async)?([sS]etUp|[tT]earDown)\w*(\(|$))");
  add(kInText, R"(:in [`'](\S+#)?(before_|after_)?(setup|teardown)')");
  add(kInText, "from function `(setup|teardown)(_file|_suite)?'");
}

void AddTimeoutPatterns(std::deque<CausePattern>& patterns) {
  const auto add = [&](auto field, std::string_view pattern) {
    patterns.emplace_back(v1::CAUSE_TIMEOUT, field, pattern);
  };
  // Node, nextest, JUnit 4, TestNG, PHPUnit.
  add(kInType, R"(^testTimeoutFailure$|^test timeout$|TestTimedOut|ThreadTimeoutException$|)"
               R"(Invoker\\TimeoutException$)");
  // Jest, Vitest, Mocha, AVA and Playwright, Jasmine, Meson.
  constexpr std::string_view kSentence =
      R"((?m)^\s*(Error: )?(thrown: "Exceeded timeout of|Test timed out in \d|Timeout of \d+ms exc|)"
      R"(Test timeout (of \d+ms )?exceeded|Timeout - Async |Test did not finish before conf))";
  add(kInMessage, kSentence);
  add(kInText, kSentence);
  add(kInMessage, R"(^Failed: Timeout [>(]|^(?i:Timeout|Timed out)$)");         // pytest, Bazel
  add(kInMessage, "^Test (exceeded Timeout value|execution timed out after)");  // NUnit, xUnit
  add(kInText, R"(TimeoutException: \S+\(.*\) timed out after \d)");            // JUnit 5
  add(kInText, "(?m)^panic: test timed out |^\\*\\*\\* Test killed.*ran too long");  // Go
  add(kInText, R"((?m)^Execution aborted after \d|' failed due to timeout$)");  // PHPUnit, bats
  add(kInName, R"( timed out after \d+ms$|^Exited because no new tests completed)");  // tape, AVA
}

void AddOtherPatterns(std::deque<CausePattern>& patterns) {
  // nextest, pytest-xdist, Go.
  patterns.emplace_back(v1::CAUSE_CRASH, kInType, "^test abort");
  patterns.emplace_back(v1::CAUSE_CRASH, kInMessage, "^worker '.*' crashed while running");
  patterns.emplace_back(v1::CAUSE_CRASH, kInText,
                        "(?m)^fatal error: .*\n+(runtime stack|goroutine )");

  const auto add_early_exit = [&](auto field, std::string_view pattern) {
    patterns.emplace_back(v1::CAUSE_EARLY_EXIT, field, pattern);
  };
  // nextest. A test that fails in Rust exits with 101.
  add_early_exit(kInType,
                 R"(^execution failure|^test failure with exit code (\d\d?|1[1-9]\d|2\d\d)$)");
  add_early_exit(kInMessage, R"(^No test result found|process\.exit (unexpectedly )?called)");
  add_early_exit(kInText, "Test was run in child process and ended unexpectedly");  // PHPUnit
  add_early_exit(kInName,
                 R"(^test exited without ending|^plan != count$|^\.end\(\) already)");  // tape

  // Bazel's placeholder for a program that wrote no report.
  patterns.emplace_back(v1::CAUSE_NO_REPORT, kInMessage, R"(^exited with error code \d+$)");

  // A case that was expected to fail and passed, or that checked nothing.
  patterns.emplace_back(v1::CAUSE_SKIPPED, kInType, "PendingExampleFixedError$|RiskyTest");
  patterns.emplace_back(
      v1::CAUSE_SKIPPED, kInMessage,
      R"(^\[XPASS\(strict\)\]|^Test (finished without running any|was expected to f))");
  patterns.emplace_back(v1::CAUSE_SKIPPED, kInText, R"(^\s*(\[XPASS\(strict\)\]|Test unexpected))");
}

// Returns the first matching pattern. The hook patterns come before the timeout patterns, so a hook
// that times out counts as a failed hook.
const CausePattern* FindCausePattern(const ReportedFailure& failure) {
  static const std::deque<CausePattern> kPatterns = [] {
    std::deque<CausePattern> patterns;
    AddLoadPatterns(patterns);
    AddHookPatterns(patterns);
    AddTimeoutPatterns(patterns);
    AddOtherPatterns(patterns);
    return patterns;
  }();
  const auto found = std::ranges::find_if(kPatterns, [&](const CausePattern& match) {
    return match.pattern.Find(failure.*match.field);
  });
  return found == kPatterns.end() ? nullptr : &*found;
}

// Returns the signal that the failure says ended the case's process, or zero.
int SignalIn(const ReportedFailure& failure) {
  constexpr int kShellBase = 128;
  // Catch2 and doctest, Go, Node, Jest.
  static const Pattern kNamed(
      R"((?m)(?:^\s*(SIG[A-Z]+)(?: - |: \w)|\bsignal(?:: '|=)(SIG[A-Z]+)|exited due to (SIG[A-Z]+)))");
  // nextest, pytest-forked.
  static const Pattern kNumbered(R"((?:[aA]borted|CRASHED) with signal (\d+))");
  // bats, Bazel.
  static const Pattern kShellStatus(
      R"((?m)(?:' failed with status|^exited with error code) (\d+)$)");

  const std::string all = failure.name + "\n" + failure.message + "\n" + failure.text;
  std::string first;
  std::string second;
  std::string third;
  if (kNamed.Find(all, first, second, third)) return SignalNamed(first + second + third);
  int number = 0;
  if (kNumbered.Find(all, number)) return number;
  const bool by_signal =
      kShellStatus.Find(all, number) && number > kShellBase && number <= kShellBase + SIGSYS;
  return by_signal ? number - kShellBase : 0;
}

// Returns true if a Java or .NET stack has frames of the case's class but none of its method.
bool IsOutsideTestMethod(const ReportedFailure& failure) {
  static const Pattern kMethod(R"(^(?:[\w.]+\.)?(\w+)(?:[(\[]|$))");
  static const Pattern kBodyFrame(R"(\.invokeTestMethod\(|\.InvokeMethod\.evaluate\()");
  std::string method;
  const std::size_t frame = failure.text.find("at " + failure.class_name + ".");
  if (frame == std::string::npos || failure.class_name.empty() ||
      !kMethod.Find(failure.name, method) || kBodyFrame.Find(failure.text)) {
    return false;
  }
  return std::ranges::none_of(Lines(failure.text), [&](std::string_view line) {
    return Trim(line).starts_with("at ") && Contains(line, method);
  });
}

std::optional<v1::Cause> CauseOf(const ReportedFailure& failure, int signal) {
  static const Pattern kGoStart("(?m)^=== RUN ");
  static const Pattern kGoFailure(R"((?m)^\s*--- FAIL: |^=== RUN .* --- FAIL: )");
  const CausePattern* match = FindCausePattern(failure);
  if (match != nullptr &&
      (match->cause == v1::CAUSE_FIXTURE_ERROR || match->cause == v1::CAUSE_TIMEOUT)) {
    return match->cause;
  }
  // Bazel ends a test that takes too long with SIGALRM.
  if (signal != 0) return signal == SIGALRM ? v1::CAUSE_TIMEOUT : v1::CAUSE_CRASH;
  if (match != nullptr) return match->cause;
  if (IsFileLevelCase(failure.name)) return v1::CAUSE_COLLECTION_ERROR;
  // A Go test that started and never printed its failure was cut short.
  if (kGoStart.Find(failure.text) && !kGoFailure.Find(failure.text)) return v1::CAUSE_EARLY_EXIT;
  // Java's tools and doctest use <error> for any exception. Other tools use <error>, without an
  // exception type, if the case did not run.
  const bool untyped_error =
      failure.is_error && failure.type.empty() && failure.message != "exception";
  if (untyped_error || IsOutsideTestMethod(failure)) return v1::CAUSE_FIXTURE_ERROR;
  return std::nullopt;
}

}  // namespace

std::optional<Obstacle> ObstacleOf(const ReportedFailure& failure) {
  const Problem problem = ProblemOf(failure);
  // Do not look for a signal in a failed assertion, since its message may quote the signal of a
  // process that the test started. Catch2 reports a real crash as an assertion, with the words
  // "fatal error condition".
  const bool asserted = !problem.type().empty() && !failure.is_error &&
                        KindOf(failure, problem) == v1::FAILURE_KIND_ASSERTION &&
                        !Contains(failure.text, "fatal error condition");
  const int signal = asserted ? 0 : SignalIn(failure);
  const std::optional<v1::Cause> cause = CauseOf(failure, signal);
  if (!cause) return std::nullopt;
  if (*cause == v1::CAUSE_CRASH && signal != 0) {
    Obstacle crash = KilledBy(signal, failure.name);
    crash.mutable_problem()->set_trace(problem.trace());
    return crash;
  }
  Obstacle obstacle = MakeObstacle(*cause, problem);
  if (problem.message().empty()) {
    obstacle.mutable_problem()->set_message(failure.type.empty() ? failure.name : failure.type);
  }
  return obstacle;
}

void AddReportedFailure(Report& report, const std::string& case_name,
                        const ReportedFailure& failure) {
  std::optional<Obstacle> obstacle = ObstacleOf(failure);
  if (!obstacle) {
    Problem problem = ProblemOf(failure);
    const v1::FailureKind kind = KindOf(failure, problem);
    return AddFailure(report, case_name, kind, std::move(problem));
  }
  if (obstacle->cause() == v1::CAUSE_SKIPPED) {
    return AddSkip(report, case_name, FirstLine(obstacle->problem().message()));
  }
  // A file-level failure gets no case name, because no such case appears in a passing run.
  if (!IsFileLevelCase(failure.name)) obstacle->set_case_name(case_name);
  AddObstacle(report, *std::move(obstacle));
}

bool IsFileLevelCase(std::string_view name) {
  static const Pattern kScript(R"(^(/.*|\S+)\.[cm]?[jt]sx?$)");
  return kScript.Find(name);
}

int SignalNamed(std::string_view name) {
  for (int signal = 1; signal <= SIGSYS; ++signal) {
    if (name.starts_with("SIG") && name.substr(3) == sigabbrev_np(signal)) return signal;
  }
  return 0;
}

}  // namespace faultline::runner
