// Extracts the type, message and kind of a reported failure.

#include <string>
#include <string_view>
#include <utility>

#include "common/text.h"
#include "runner/reports/reported_failure.h"
#include "runner/tools/output.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

// Returns true if the failure names a real exception type. Many test tools put a placeholder or the
// case's name in that field.
bool HasOwnType(const ReportedFailure& failure) {
  static const Pattern kPlaceholder("^(|testCodeFailure|(?i:failure)|ERROR|TEST_CASE|.* .*)$");
  return !kPlaceholder.Find(failure.type) && failure.type != failure.name;
}

std::string TypeOf(const ReportedFailure& failure, std::string_view message) {
  static const std::string kType = R"(((?:\w+(?:\.|::|\\))*\w*(?:Error|Exception|Exit)))";
  static const Pattern kLeading("^" + kType + R"((?: \[\w+\])?(?: ?:|$))");
  static const Pattern kOnAnyLine(R"((?m)^\s*)" + kType + R"((?: \[\w+\])?: )");
  static const Pattern kNodeCause(R"(cause: (\w*Error)\b)");
  static const Pattern kPanic("(?m)^panic: |^thread .* panicked at ");
  if (HasOwnType(failure)) return failure.type;
  std::string type;
  if (kNodeCause.Find(failure.text, type) || kLeading.Find(FirstLine(message), type)) return type;
  if (kPanic.Find(failure.text)) return "panic";
  // Mocha's text starts with the bare message, so the type is on a later line.
  if (failure.message.empty()) kOnAnyLine.Find(failure.text, type);
  return type;
}

std::string MessageIn(const ReportedFailure& failure) {
  static const Pattern kPanicMessage(R"((?m)^(?:panic: |thread .* panicked at .*:\n\s*)(.+))");
  static const Pattern kGenericMessage("^(|Failed|exception|thread .* panicked at .*)$");
  // Matches the lines in which Go, PHPUnit, bats and Catch2 only name the case or its location.
  static const Pattern kHeading(
      R"(^(\s*(=== [A-Z]+ .*|--- FAIL: .*|[\w\\]+::\w+( with data set .*)?|)"
      R"(\(in test file .*\)|FAILED:)\n)+)");
  if (!kGenericMessage.Find(failure.message)) return std::string(Trim(failure.message));
  std::string message;
  if (kPanicMessage.Find(failure.text, message)) return message;
  message = Trim(kHeading.ReplaceAll(failure.text + "\n", ""));
  return message.empty() ? failure.message : message;
}

// Rewrites the stack frames of other formats as `path:line`.
std::string WithPlainFrames(std::string trace) {
  // bats, Perl and .NET write "at FILE line N".
  static const Pattern kInWords(R"((?m)^.*\b(?:at|in|file) (\S+?)(?:, | |:)line (\d+).*$)");
  static const Pattern kVitest(R"((?m)^ *❯ (?:\S+ )?(\S+):(\d+):\d+$)");
  static const Pattern kMinitest(R"((?m)^.* \[(\S+):(\d+)\]:$)");
  // Node's TAP output omits the "at".
  static const Pattern kNode(R"((?m)^(?:async |new |at: )?\S+ \((\S+):(\d+):\d+\)$)");
  for (const Pattern* frame : {&kInWords, &kVitest, &kMinitest, &kNode}) {
    trace = frame->ReplaceAll(std::move(trace), R"(\1:\2)");
  }
  return trace;
}

}  // namespace

Problem ProblemOf(const ReportedFailure& failure) {
  static const Pattern kImportType(
      "ImportError|ModuleNotFound|ClassNotFound|NoClassDefFound|^LoadError");
  const std::string message = WithoutColours(MessageIn(failure));
  Problem problem = MakeProblem(TypeOf(failure, message), message, WithPlainFrames(failure.text));
  problem.set_importing(kImportType.Find(problem.type()));
  return problem;
}

v1::FailureKind KindOf(const ReportedFailure& failure, const Problem& problem) {
  static const Pattern kAssertionType(
      "(?i:assert)|Comparison|Expectation|MultipleFailures|ConditionNotSatisfied|"
      R"(TestFailedException|^Xunit\.Sdk\.|^org\.mockito\.exceptions\.verification\.)");
  static const Pattern kAssertionMacro("^(CHECK|REQUIRE|FAIL)");
  static const Pattern kAssertionMessage(R"((?i)assert|^Failed:|^(\w*Error: )?expect)");
  // For GoogleTest, Go, bats and Minitest, only the format shows that a check failed.
  static const Pattern kCheckMessage(R"(^\S+:\d+\n)");
  static const Pattern kCheckText(
      R"((?m)^\s*(\w+_test\.go:\d+: |--- FAIL: |`.*' failed$|Failure:$))");
  static const Pattern kThrownMessage("^unknown file\n.*thrown in the test body");

  const std::string& type = problem.type();
  if (kAssertionType.Find(type)) return v1::FAILURE_KIND_ASSERTION;
  if (failure.is_error || kThrownMessage.Find(problem.message())) return v1::FAILURE_KIND_EXCEPTION;
  if (kAssertionMacro.Find(type)) return v1::FAILURE_KIND_ASSERTION;
  const bool asserts = kAssertionMessage.Find(FirstLine(problem.message()));
  if (type == "panic") {
    return problem.message().starts_with("assertion") ? v1::FAILURE_KIND_ASSERTION
                                                      : v1::FAILURE_KIND_EXCEPTION;
  }
  // Any other named type is an exception, except a plain Error, which JavaScript's assertion
  // libraries may throw.
  if (!type.empty() && type != "Error") return v1::FAILURE_KIND_EXCEPTION;
  if (asserts || kCheckMessage.Find(problem.message()) || kCheckText.Find(failure.text)) {
    return v1::FAILURE_KIND_ASSERTION;
  }
  return type.empty() ? failure.default_kind : v1::FAILURE_KIND_EXCEPTION;
}

}  // namespace faultline::runner
