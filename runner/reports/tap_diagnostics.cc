#include "runner/reports/tap_diagnostics.h"

#include <initializer_list>

#include "common/one_of.h"
#include "common/text.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

std::string FirstField(std::string_view yaml, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (std::string value = YamlField(yaml, key); !value.empty()) return value;
  }
  return "";
}

// AVA reports every failure as an AssertionError, and prints the thrown error in the details.
void ReadAvaException(ReportedFailure& failure) {
  static const Pattern kThrown(
      R"((?:Error thrown in|Rejected promise returned by) test:'?: \|-\s+(\w+) \{)"
      R"((?:[^}]*?message: .(.*).,)?)");
  kThrown.Find(failure.text, failure.type, failure.message);
}

}  // namespace

// Test tools often write invalid YAML, so this reads only scalars, by their indentation.
std::string YamlField(std::string_view yaml, std::string_view key) {
  const std::size_t top = yaml.find_first_not_of(' ');
  std::string value;
  bool in_field = false;
  for (const std::string_view line : Lines(yaml)) {
    const std::string_view text = Trim(line);
    const bool is_key = line.find_first_not_of(' ') == top;
    if (in_field && is_key) break;
    if (in_field) {
      value.append(text).append("\n");
    } else if (is_key && text.starts_with(key) && text.substr(key.size()).starts_with(':')) {
      in_field = true;
      const std::string_view rest = Trim(text.substr(key.size() + 1));
      if (!rest.starts_with('|') && !rest.starts_with('>')) value.append(rest).append("\n");
    }
  }
  const std::string_view trimmed = Trim(value);
  const bool quoted = trimmed.size() >= 2 && trimmed.front() == trimmed.back() &&
                      (trimmed.front() == '\'' || trimmed.front() == '"');
  return std::string(quoted ? trimmed.substr(1, trimmed.size() - 2) : trimmed);
}

ReportedFailure FailureOfPoint(const TapPoint& point) {
  static const Pattern kPerlLocation(R"(^Failed test.*\n(at .* line \d+\.\n)?)");
  const std::string& text = point.diagnostics;
  ReportedFailure failure = {.name = point.description.empty()
                                         ? "test " + std::to_string(point.number)
                                         : point.description,
                             .type = FirstField(text, {"name", "type"}),
                             .message = FirstField(text, {"error", "message"}),
                             .text = text,
                             // A failed point counts as an assertion unless its diagnostics say
                             // otherwise.
                             .default_kind = v1::FAILURE_KIND_ASSERTION};

  // Node's test runner writes `failureType`. Its `type` field may be just "test" or "suite", which
  // is not the type of an error.
  const std::string node_type = YamlField(text, "failureType");
  if (IsOneOf(node_type, {"hookFailed", "cancelledByParent", "testTimeoutFailure"})) {
    failure.type = node_type;
  } else if (IsOneOf(failure.type, {"test", "suite"})) {
    failure.type = "";
  }
  // The test library tape writes `operator`: the kind of assertion, or "error" for an exception.
  const std::string tape_operator = YamlField(text, "operator");
  const bool thrown = !node_type.empty() || tape_operator == "error";
  if (thrown) failure.default_kind = v1::FAILURE_KIND_EXCEPTION;
  ReadAvaException(failure);

  if (failure.message.empty() && kPerlLocation.Find(text)) {
    failure.message = Trim(failure.name + "\n" + kPerlLocation.ReplaceAll(text, ""));
  } else if (failure.message.empty() &&
             (text.empty() || !tape_operator.empty() || !failure.type.empty())) {
    failure.message = failure.name;
  }
  // Node prints the test's location before the stack, so put the stack first.
  if (const std::string stack = YamlField(text, "stack"); !stack.empty()) {
    failure.text = stack + "\n" + text;
  }
  return failure;
}

}  // namespace faultline::runner
