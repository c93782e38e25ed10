#include "runner/ecosystems/shell/failing_code.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "common/text.h"
#include "runner/ecosystems/shell/script.h"
#include "runner/tools/output.h"

namespace faultline::runner::shell {
namespace {

// The half-open range [begin, end) of line indexes.
struct LineRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

using TextLines = std::vector<std::string_view>;

// Returns the name of the function that the line starts to define, or an empty string.
std::string FunctionOpenedBy(std::string_view line) {
  static const Pattern kOpening(R"(^\s*(?:function\s+([\w:.-]+)|([\w:.-]+)\s*\(\)))");
  std::string after_keyword;
  std::string before_parentheses;
  kOpening.Find(line, after_keyword, before_parentheses);
  return after_keyword + before_parentheses;
}

bool OpensBatsTest(std::string_view line) {
  return Trim(line).starts_with("@test ");
}

// Returns the lines of a body, which ends at a brace that is indented like its first line.
LineRange BodyOpenedAt(const TextLines& lines, std::size_t begin) {
  if (Trim(lines[begin]).ends_with('}')) return {begin, begin + 1};
  const std::size_t indent = lines[begin].find_first_not_of(" \t");
  const auto closes = [&](std::string_view line) {
    return Trim(line).starts_with('}') && line.find('}') == indent;
  };
  std::size_t last = begin;
  while (last + 1 < lines.size() && !closes(lines[last])) ++last;
  return {begin, last + 1};
}

// Returns the lines from the start of the enclosing test or function to the 1-based `line`.
LineRange UpToLine(const TextLines& lines, std::size_t line) {
  LineRange range = {line - 1, line};
  while (range.begin > 0 && !OpensBatsTest(lines[range.begin]) &&
         FunctionOpenedBy(lines[range.begin]).empty()) {
    --range.begin;
  }
  while (range.end < lines.size() && lines[range.end - 1].ends_with('\\')) ++range.end;
  return range;
}

// Returns the lines from the end of the previous check to the end of the check with this name. A
// check either prints its own TAP "ok" or "not ok" line, or is a call such as `check "name" ...`.
std::optional<LineRange> NamedCheck(const TextLines& lines, std::string_view name) {
  const std::string quoted = RE2::QuoteMeta(std::string(name));
  const Pattern names_it(R"((?:\bok\b[^"']*\s|["']))" + quoted + R"((?:["';]|\s*$))");
  const auto has_name = [&](std::string_view line) { return names_it.Find(line); };
  const auto first = std::ranges::find_if(lines, has_name);
  if (first == lines.end()) return std::nullopt;

  static const Pattern kPrintsPoint(R"(\bok\b)");
  const std::string_view call = first->substr(0, first->find_first_of("\"'"));
  const auto is_other_check = [&](std::string_view line) {
    return kPrintsPoint.Find(line) || (!Trim(call).empty() && line.starts_with(call));
  };
  LineRange range = {static_cast<std::size_t>(first - lines.begin()), lines.size()};
  while (range.begin > 0 && !is_other_check(lines[range.begin - 1])) --range.begin;
  while (!has_name(lines[range.end - 1])) --range.end;
  while (range.end < lines.size() && lines[range.end - 1].ends_with('\\')) ++range.end;
  return range;
}

// Returns the lines up to the check that printed the last output, such as `[ ... ] || die
// "message"`.
std::optional<LineRange> UpToLastMessage(const TextLines& lines, std::string_view output) {
  static const Pattern kMessage(R"(^\S.*\|\|.*?["']([^"'$]{4,}))");
  const std::string printed = LastLines(output, 1);
  for (std::size_t end = lines.size(); end > 0; --end) {
    std::string message;
    if (kMessage.Find(lines[end - 1], message) && Contains(printed, message) &&
        FunctionOpenedBy(lines[end - 1]).empty()) {
      return LineRange{0, end};
    }
  }
  return std::nullopt;
}

LineRange FailingRange(const FailureSite& failure, const TextLines& lines) {
  const LineRange whole = {0, lines.size()};
  if (failure.location.line > std::ssize(lines)) return whole;
  if (failure.location.line > 0) return UpToLine(lines, failure.location.line);
  if (failure.case_name.empty()) return UpToLastMessage(lines, failure.output).value_or(whole);
  return NamedCheck(lines, failure.case_name).value_or(whole);
}

// Returns the functions and assignments outside bats tests, by the names that they define.
std::multimap<std::string, LineRange> Definitions(const TextLines& lines) {
  static const Pattern kAssignment(R"(^\s*(?:(?:export|readonly|declare)\s+)?(\w+)=)");
  std::multimap<std::string, LineRange> definitions;
  for (std::size_t index = 0; index < lines.size();) {
    std::string name = FunctionOpenedBy(lines[index]);
    const bool has_body = !name.empty() || OpensBatsTest(lines[index]);
    const LineRange range = has_body ? BodyOpenedAt(lines, index) : LineRange{index, index + 1};
    if (!name.empty() || kAssignment.Find(lines[index], name)) definitions.emplace(name, range);
    index = range.end;
  }
  return definitions;
}

}  // namespace

std::vector<std::string> FailingCode(const FailureSite& failure, std::string_view script) {
  static const Pattern kWord(R"((\w+))");
  const TextLines lines = Lines(script);
  const std::vector<std::string> code = CodeLines(script);
  std::multimap<std::string, LineRange> definitions = Definitions(lines);

  std::vector<std::string> failing;
  std::set<std::size_t> taken;
  const auto take = [&](LineRange range) {
    for (std::size_t index = range.end; index-- > range.begin;) {
      if (taken.insert(index).second) failing.push_back(code[index]);
    }
  };
  const LineRange range = FailingRange(failure, lines);
  const auto take_definitions = [&](const std::string& name) {
    while (const auto definition = definitions.extract(name)) {
      // A plain script runs from top to bottom, so a definition after the check cannot affect it.
      // bats reads the whole file first, so later definitions count for its failures, which have a
      // line number.
      const bool is_later = failure.location.line == 0 && definition.mapped().begin >= range.end;
      if (!is_later && definition.mapped().begin != range.begin) take(definition.mapped());
    }
  };
  take(range);
  // bats runs these two functions before a test without the test calling them.
  take_definitions("setup");
  take_definitions("setup_file");
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t index = 0; index < failing.size(); ++index) {
    // The words of a bats test's title are not code, unless the whole test is on that line.
    if (OpensBatsTest(failing[index]) && !Trim(failing[index]).ends_with('}')) continue;
    for (const std::string& word : kWord.FindAll(failing[index])) take_definitions(word);
  }
  return failing;
}

std::map<std::string, std::string> FunctionBodies(std::string_view script) {
  const TextLines lines = Lines(script);
  const std::vector<std::string> code = CodeLines(script);
  std::map<std::string, std::string> bodies;
  for (const auto& [name, range] : Definitions(lines)) {
    if (FunctionOpenedBy(lines[range.begin]).empty()) continue;
    for (std::size_t index = range.begin; index < range.end; ++index) {
      bodies[name].append(code[index]).push_back('\n');
    }
  }
  return bodies;
}

}  // namespace faultline::runner::shell
