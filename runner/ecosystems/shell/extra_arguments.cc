#include "runner/ecosystems/shell/extra_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/text.h"
#include "runner/ecosystems/shell/failing_code.h"
#include "runner/ecosystems/shell/script.h"
#include "runner/tools/pattern.h"

namespace faultline::runner::shell {
namespace {

// Returns the digit of each use of a positional parameter.
std::vector<std::string> ParametersRead(const std::string& body) {
  static const Pattern kParameter(R"(\$(?:\{#?)?([1-9]))");
  return kParameter.FindAll(body);
}

std::string ParameterName(std::string_view function, int position) {
  return fmt::format("{} ${}", function, position);
}

// Returns the highest positional parameter that a function reads. Returns nullopt if it may read
// any number, or if it reads the highest one twice: that may be a typo for the next one.
std::optional<int> ParameterCount(const std::string& body) {
  static const Pattern kReadsAnyNumber(
      R"((?m)\$[@*#]|\$\{(?:[@*!]|#\}|\d\d)|\b(?:shift|getopts|eval|source|BASH_ARG\w)\b|)"
      R"((?:^|[;{&|])\s*\.\s|\bfor\s+\w+\s*(?:;|do\b|$))");
  if (kReadsAnyNumber.Find(body)) return std::nullopt;
  const std::vector<std::string> digits = ParametersRead(body);
  if (digits.empty()) return 0;
  const std::string highest = std::ranges::max(digits);
  if (std::ranges::count(digits, highest) > 1) return std::nullopt;
  return std::stoi(highest);
}

// Returns the largest number of arguments in any call of the function in these lines.
int MaxArgumentCount(const std::vector<std::string>& code, const std::string& function) {
  static const Pattern kRedirection(R"((?:\b\d|&)?[<>]+&?\s*[^\s;)|`]+)");
  static const std::string kWord = R"((?:"[^"]*"|'[^']*'|\$\(+[^()]*\)+|[^\s;&|()`"'])+)";
  static const Pattern kArgument("(" + kWord + ")");
  const Pattern call(fmt::format(
      R"((?:^|[;&|({{`!]|\b(?:run|if|elif|while|until|then|do|else)\s)\s*{}((?:\s+{})+))",
      RE2::QuoteMeta(function), kWord));
  std::size_t max_count = 0;
  for (const std::string& line : code) {
    if (!Contains(line, function)) continue;
    for (const std::string& arguments : call.FindAll(kRedirection.ReplaceAll(line, ""))) {
      max_count = std::max(max_count, kArgument.FindAll(arguments).size());
    }
  }
  return static_cast<int>(max_count);
}

}  // namespace

std::vector<std::string> ParameterNames(const fs::path& path, std::string_view content) {
  std::vector<std::string> names;
  if (!IsScript(path, content)) return names;
  for (const auto& [function, body] : FunctionBodies(content)) {
    for (const std::string& digit : ParametersRead(body)) {
      names.push_back(ParameterName(function, std::stoi(digit)));
    }
  }
  return names;
}

std::optional<std::string> FindUnreadParameter(const std::vector<std::string>& test_code,
                                               const std::vector<std::string>& scripts) {
  std::map<std::string, std::string> functions;
  std::vector<std::string> project_code;
  for (const std::string& script : scripts) {
    for (const auto& [name, body] : FunctionBodies(script)) functions[name] += body;
    for (std::string& line : CodeLines(script)) project_code.push_back(std::move(line));
  }
  for (const auto& [name, body] : functions) {
    const std::optional<int> count = ParameterCount(body);
    if (!count || MaxArgumentCount(test_code, name) <= *count) continue;
    // If the project passes the argument too, the parameter already exists and ignoring it is a
    // bug.
    if (MaxArgumentCount(project_code, name) <= *count) return ParameterName(name, *count + 1);
  }
  return std::nullopt;
}

}  // namespace faultline::runner::shell
