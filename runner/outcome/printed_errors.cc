#include "runner/outcome/printed_errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "common/text.h"
#include "runner/ecosystems/toolsets.h"
#include "runner/tools/output.h"

namespace faultline::runner {
namespace {

// Compiles every language's patterns in the field `list`. Each pattern is first put in place of the
// `{}` in `frame`.
std::deque<Pattern> Compile(std::vector<const char*> MessagePatterns::* list,
                            fmt::format_string<const char* const&> frame) {
  std::deque<Pattern> patterns;
  for (const Toolset* toolset : Toolsets()) {
    for (const char* const& pattern : toolset->messages.*list) {
      patterns.emplace_back(fmt::format(frame, pattern));
    }
  }
  return patterns;
}

}  // namespace

std::optional<Obstacle> FindMissingProgram(std::string_view output) {
  static const std::deque<Pattern> kPatterns = [] {
    std::deque<Pattern> all = Compile(&MessagePatterns::missing_program, "(?m)^(?:{})$");
    all.emplace_back(R"((?m)^\S+: (?:(?:line )?\d+: )?(?:exec: )?(\S+): (?:command )?not found$)");
    all.emplace_back(R"((?m)^\S*env: \W+?([\w./-]+)\W*: No such file or directory$)");
    return all;
  }();
  std::string program;
  for (const Pattern& pattern : kPatterns) {
    if (pattern.Find(output, program)) {
      return MakeObstacle(v1::CAUSE_TOOL_MISSING, fmt::format("{} is not installed", program));
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> FindBuildError(std::string_view output) {
  for (const Toolset* toolset : Toolsets()) {
    if (toolset->messages.find_build_error == nullptr) continue;
    if (std::optional<Problem> error = toolset->messages.find_build_error(output)) {
      return MakeObstacle(v1::CAUSE_BUILD_ERROR, *std::move(error));
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> FindOutOfMemory(std::string_view output) {
  static const std::deque<Pattern> kPatterns = Compile(&MessagePatterns::out_of_memory, "({})");
  std::string words;
  for (const Pattern& pattern : kPatterns) {
    if (pattern.Find(output, words)) {
      return MakeObstacle(v1::CAUSE_RESOURCE_CAP, fmt::format("it ran out of memory ({})", words));
    }
  }
  return std::nullopt;
}

std::optional<MissingName> FindMissingName(const Problem& problem, std::string_view source_line) {
  if (problem.has_extra_argument()) {
    return MissingPositionalParameter(problem.extra_argument().position(),
                                      problem.extra_argument().function());
  }
  const std::string headline = TypeAndFirstLine(problem);
  for (const Toolset* toolset : Toolsets()) {
    if (toolset->messages.find_missing_name == nullptr) continue;
    if (auto missing_name = toolset->messages.find_missing_name(headline, source_line))
      return missing_name;
  }
  return std::nullopt;
}

bool IsImportError(const Problem& problem) {
  static const std::deque<Pattern> kPatterns = Compile(&MessagePatterns::import_error, "{}");
  const std::string headline = TypeAndFirstLine(problem);
  return problem.importing() ||
         std::ranges::any_of(kPatterns, [&](const Pattern& each) { return each.Find(headline); });
}

std::string PlainMessage(const Problem& problem) {
  const std::string plain = WithoutColours(problem.message());
  std::string_view message = Trim(plain);
  if (!problem.type().empty() && message.starts_with(problem.type() + ":")) {
    message = Trim(message.substr(problem.type().size() + 1));
  }
  return std::string(message);
}

std::string TypeAndFirstLine(const Problem& problem) {
  return fmt::format("{}: {}", problem.type(), FirstLine(PlainMessage(problem)));
}

std::string LastErrorLine(std::string_view output) {
  constexpr std::size_t kLinesConsidered = 10;
  static const Pattern kErrorLine(R"((?im)(?s:.*)^(.*\berror\b.*)$)");
  std::string line = LastLines(output, 1);
  kErrorLine.Find(LastLines(output, kLinesConsidered), line);
  return line;
}

}  // namespace faultline::runner
