// Reads a test program that writes no report. It counts as one case, judged by its exit status and
// its output.

#include <csignal>

#include "common/text.h"
#include "runner/ecosystems/cpp/toolset.h"

namespace faultline::runner::cpp {
namespace {

// Automake's exit codes, which Meson and many scripts also use.
constexpr int kSkipped = 77;
constexpr int kHardError = 99;

// Returns the first failed check in the output of GoogleTest, doctest, Catch2 or Unity.
std::optional<Problem> FindFailedCheck(std::string_view output) {
  static const Pattern kCheck(
      R"((?m)^(\S[^:\n]*:\d+):(?: Failure\n| FAILED:\n| (?:FATAL )?ERROR: |\w+:FAIL:?)(.*))");
  std::string location;
  std::string message;
  if (!kCheck.Find(output, location, message)) return std::nullopt;
  return MakeProblem("", Trim(message), location);
}

// Returns the failed libc or GLib assertion, if it is in a test file. One that fails in the code
// under test is not returned, and so counts as a crash.
std::optional<Problem> FindFailedAssert(const TestProgram& program) {
  static const Pattern kAssert(
      R"((?m)^(?:[^:\n]+: |\w*:?ERROR:)([^:\n]+:\d+):.*: ([Aa]ssertion (?:`.*' )?failed.*))");
  std::string location;
  std::string message;
  if (!kAssert.Find(program.output, location, message)) return std::nullopt;
  const std::optional<SourceLocation> found = program.tree.Locate(location);
  if (!found || !program.is_test_file(found->path)) return std::nullopt;
  return MakeProblem("", message, location);
}

std::optional<Problem> FindUncaughtException(std::string_view output) {
  static const Pattern kTerminate(
      R"(terminate called after throwing an instance of '(.*)'\n(?:  what\(\): +(.*))?)");
  static const Pattern kCaughtByTool(
      R"((?:test case THREW exception: |due to unexpected exception with message:\s+|)"
      R"(C\+\+ exception with description )(.*))");
  std::string type = "exception";
  std::string message;
  if (!kTerminate.Find(output, type, message) && !kCaughtByTool.Find(output, message)) {
    return std::nullopt;
  }
  return MakeProblem(type, message);
}

// Detects a crash that a sanitizer or a test tool caught and turned into a normal exit.
std::optional<Obstacle> FindHandledCrash(const TestProgram& program) {
  static const Pattern kReport(
      R"((?m)^(?:==\d+==(?:ERROR|WARNING): )((?:Address|Memory|Leak)Sanitizer: .*)|)"
      R"((?m)^WARNING: (ThreadSanitizer: .*)|(test case CRASHED: .*|due to a fatal error condition))");
  std::string sanitizer;
  std::string race;
  std::string tool;
  if (!kReport.Find(program.output, sanitizer, race, tool)) return std::nullopt;
  Obstacle crash = MakeObstacle(v1::CAUSE_CRASH, sanitizer + race + tool);
  crash.set_signal(SIGABRT);
  return crash;
}

void AddCrash(Report& report, const TestProgram& program, Obstacle crash) {
  crash.set_case_name(program.name);
  AddObstacle(report, std::move(crash));
}

void ReadSignalledProgram(const TestProgram& program, Report& report) {
  if (program.termination.code == SIGABRT) {
    if (std::optional<Problem> assertion = FindFailedAssert(program)) {
      return AddFailure(report, program.name, v1::FAILURE_KIND_ASSERTION, *std::move(assertion));
    }
    if (Contains(program.output, "terminate called after throwing")) {
      return AddFailure(report, program.name, v1::FAILURE_KIND_EXCEPTION,
                        FindUncaughtException(program.output).value_or(Problem()));
    }
  }
  AddCrash(report, program, KilledBy(program.termination.code, program.name));
}

void ReadFailure(const TestProgram& program, Report& report) {
  if (std::optional<Obstacle> crash = FindHandledCrash(program)) {
    return AddCrash(report, program, *std::move(crash));
  }
  std::optional<Problem> check = FindFailedCheck(program.output);
  if (check && IsInFixture(*check, program.tree)) {
    AddObstacle(report, MakeObstacle(v1::CAUSE_FIXTURE_ERROR, *std::move(check)));
  } else if (std::optional<Problem> exception = FindUncaughtException(program.output)) {
    if (check) exception->set_trace(check->trace());
    AddFailure(report, program.name, v1::FAILURE_KIND_EXCEPTION, *std::move(exception));
  } else if (check) {
    AddFailure(report, program.name, v1::FAILURE_KIND_ASSERTION, *std::move(check));
  } else {
    AddFailure(report, program.name, v1::FAILURE_KIND_UNSPECIFIED,
               MakeProblem("", "the test program exited with a failure"));
  }
}

}  // namespace

void ReadTestProgram(const TestProgram& program, Report& report) {
  const int code = program.termination.code;
  if (program.termination.kind == Termination::Kind::kSignalled)
    return ReadSignalledProgram(program, report);
  if (code == 0) return AddPass(report, program.name);
  if (code == kSkipped) return AddSkip(report, program.name, "it exited with code 77");
  // Code 125 means "cannot test", as in `git bisect`. A shell exits with 126 or 127 if it cannot
  // run or find a command.
  if (code == kHardError || (code >= 125 && code <= 127)) {
    const v1::Cause cause = code > 125 ? v1::CAUSE_TOOL_MISSING : v1::CAUSE_FIXTURE_ERROR;
    return AddObstacle(report, CouldNotTest(cause, program.name, code));
  }
  ReadFailure(program, report);
}

}  // namespace faultline::runner::cpp
