#include "runner/tools/symptom.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "common/text.h"
#include "runner/tools/output.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kLongestName = 200;
constexpr std::size_t kLongestBriefMessage = 200;
constexpr std::size_t kLongestMessage = 2000;
constexpr std::size_t kLongestLocation = 500;
constexpr std::size_t kLongestSourceLine = 200;
constexpr int kLinesAround = 2;

std::string Message(const Problem& problem) {
  const std::string plain = WithoutColours(problem.message());
  std::string_view message = Trim(plain);
  if (!problem.type().empty() && message.starts_with(problem.type() + ":")) {
    message = Trim(message.substr(problem.type().size() + 1));
  }
  return std::string(message);
}

std::string Excerpt(const std::vector<std::string>& source, int line) {
  const int last = std::min(line + kLinesAround, static_cast<int>(source.size()));
  const std::size_t width = std::to_string(last).size();
  std::string excerpt;
  for (int number = std::max(line - kLinesAround, 1); number <= last; ++number) {
    const std::string& text = source[number - 1];
    excerpt += fmt::format("{} {:>{}} |{}{}\n", number == line ? '>' : ' ', number, width,
                           text.empty() ? "" : " ", Clip(text, kLongestSourceLine));
  }
  if (!excerpt.empty()) excerpt.pop_back();
  return excerpt;
}

int FirstLineWith(const std::vector<std::string>& source, std::string_view name) {
  const auto found =
      std::ranges::find_if(source, [&](const std::string& line) { return Contains(line, name); });
  return found == source.end() ? 1 : static_cast<int>(found - source.begin()) + 1;
}

}  // namespace

std::string MissingName(std::string_view message) {
  // A value that is unexpectedly None lacks every attribute, and that is an ordinary bug.
  if (message.starts_with("'NoneType' object")) return "";

  static const Pattern kComplaints[] = {
      // Python
      Pattern(R"((?:has no|does not have the) attribute '([^']+)')"),
      Pattern(R"((?:name|fixture) '([^']+)' (?:is not defined|not found))"),
      Pattern(R"((?:cannot import name|No module named|unexpected keyword argument) '([^']+)')"),
      Pattern(R"('([^']+)' is an invalid keyword argument)"),
      // JavaScript
      Pattern(R"(([\w$]+)\)? is not (?:a function|a constructor|defined))"),
      Pattern(R"(Cannot find (?:module|package) '([^']+)')"),
      Pattern(R"((?:does not provide an export named|Named export) '([^']+)')"),
      Pattern(R"(Failed to (?:load url|resolve import) "?([^"\s]+))"),
      // Go
      Pattern(R"(undefined: (?:\w+\.)?(\w+))"),
      Pattern(R"((?:has no field or method|unknown field) '?(\w+))"),
      Pattern(R"((?:no required module provides|cannot find) package "?([^\s";:]+))"),
      // Rust
      Pattern(R"((?:cannot find|unresolved imports?|could not find)[a-z, ]* `(?:\w+::)*(\w+)`)"),
      Pattern(R"((?:no [a-z, ]+ named|no field|use of undeclared [a-z ]+) `(\w+)`)"),
      // C++, where quotes may be curly
      Pattern(R"((\w+)\W+ (?:was not declared|is not a member of|has not been declared))"),
      Pattern(R"((?:no member named|use of undeclared identifier) \W+(\w+))"),
      Pattern(R"(undefined reference to \W(?:\w+::)*(\w+))"),
      Pattern(R"(fatal error: '?([^\s:']+)(?:: No such file|' file not found))"),
  };
  std::string name;
  for (const Pattern& complaint : kComplaints) {
    if (complaint.Find(message, name)) return Clip(name, kLongestName);
  }

  // A parameter that is passed by position has no other name than that.
  static const Pattern kOneTooMany(
      R"((\w+)\(\) takes (?:from \d+ to )?(\d{1,4}) positional arguments? but)");
  int taken = 0;
  if (!kOneTooMany.Find(message, name, taken)) return "";
  return fmt::format("parameter {} of {}", taken + 1, Clip(name, kLongestName));
}

std::string Clip(std::string_view text, std::size_t max_bytes) {
  std::size_t kept = max_bytes;
  std::string clipped = Truncate(text, kept);
  while (EscapeBytes(clipped).size() > max_bytes + 3) {
    kept /= 2;
    clipped = Truncate(text, kept);
  }
  return clipped;
}

v1::Symptom DescribeBriefly(const Problem& problem) {
  const std::string message = Message(problem);
  v1::Symptom symptom;
  symptom.set_type(Clip(problem.type(), kLongestName));
  symptom.set_message(Clip(message, kLongestBriefMessage));
  symptom.set_missing_name(MissingName(FirstLine(message)));
  return symptom;
}

v1::Symptom DescribeFully(const Problem& problem, const TreeView& tree) {
  v1::Symptom symptom = DescribeBriefly(problem);
  symptom.set_message(Clip(Message(problem), kLongestMessage));
  if (const std::optional<Place> place = tree.Locate(WithoutColours(problem.trace()))) {
    const std::vector<std::string> source = tree.Source(*place);
    const int line = place->line > 0 ? place->line : FirstLineWith(source, symptom.missing_name());
    symptom.set_location(fmt::format("{}:{}", Clip(place->path.string(), kLongestLocation), line));
    symptom.set_excerpt(Excerpt(source, line));
  }
  return symptom;
}

}  // namespace faultline::runner
