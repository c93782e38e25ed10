#include "runner/ecosystems/ruby/toolset.h"

namespace faultline::runner::ruby {
namespace {

std::optional<MissingName> FindMissingName(std::string_view message,
                                           std::string_view /*source_line*/) {
  // A missing method on nil, true or false means a wrong value, which is a real bug. Other built-in
  // classes get no such exception, since a fix may add the missing method to one of them.
  static const Pattern kOfNil(R"(method [`'][^']+' (called )?for (nil|true|false)\b)");
  static const MissingNamePattern kPatterns[] = {
      {v1::Symptom::MISSING_NAME,
       Pattern(
           R"(undefined method [`']([^']+)' for (?:class |module |main\b|.*:(?:Module|Class)$))")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(undefined local variable or method [`']([^']+)')")},
      {v1::Symptom::MISSING_NAME, Pattern(R"((?:private|protected) method [`']([^']+)' called)")},
      {v1::Symptom::MISSING_MEMBER, Pattern(R"(undefined method [`']([^']+)' for )")},
      {v1::Symptom::MISSING_MEMBER, Pattern(R"(expected .* to respond to `([^`]+)`)")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(^RSpec::Mocks.* does not implement.*?: (\w+[?!=]?))")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(uninitialized constant (?:\S*::)?(\w+))")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(cannot load such file -- (.*[^)]))")},
      {v1::Symptom::MISSING_PARAMETER, Pattern(R"(unknown keywords?: :?(\w+))")},
      {v1::Symptom::MISSING_FILE, Pattern(R"(Errno::ENOENT: No such file or directory.*? - (.+))")},
  };
  if (kOfNil.Find(message)) return std::nullopt;
  return MatchMissingName(kPatterns, message);
}

std::vector<OutputPattern> OutputPatterns() {
  using enum OutputPattern::Meaning;
  return {
      // RSpec
      {R"(\d+ examples?, .* occurred outside of examples)", kInvalidatesRun,
       v1::CAUSE_COLLECTION_ERROR},
      {R"(0 examples, 0 failures)", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
      {R"(\d+ examples?, 0 failures, \d+ pending)", kNothingRan, v1::CAUSE_SKIPPED},
      {R"(\d+ examples?, 0 failures$)", kPassed},
      {R"(\d+ examples?, \d+ failures?\b)", kFailed},
      // Minitest and test-unit
      {R"(Run options: .*--seed \d+)", kBegan},
      {R"(0 (runs|tests), 0 assertions, )", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
      {R"(\d+ (runs|tests), \d+ assertions, 0 failures, 0 errors, 0 (skips|pendings, 0 om))",
       kPassed},
      {R"(\d+ (runs|tests), \d+ assertions, 0 failures, 0 errors, )", kNothingRan,
       v1::CAUSE_SKIPPED},
      {R"(\d+ (runs|tests), \d+ assertions, \d+ failures, )", kFailed},
      // The interpreter and Bundler
      {R"(\S*ruby[\d.]*: No such file or directory -- )", kCouldNotLoad, v1::CAUSE_NOTHING_MATCHED},
      {R"((.*: |\s*)cannot load such file -- )", kCouldNotLoad, v1::CAUSE_IMPORT_ERROR},
      {R"(.*\.rb:\d+: syntax errors?(,| found))", kCouldNotLoad, v1::CAUSE_COLLECTION_ERROR},
      {R"(.*Could not find .* in (locally installed gems|any of the sources))", kCouldNotLoad,
       v1::CAUSE_TOOL_MISSING},
  };
}

}  // namespace

MessagePatterns MakeMessagePatterns() {
  return {.output_patterns = OutputPatterns(),
          .missing_program = {R"((?:bundler: command not found: )(\S+))",
                              R"(.*can't find executable (\S+) for gem .*)"},
          .out_of_memory = {R"(\bNoMemoryError\b)", R"(\[FATAL\] failed to allocate memory)"},
          .import_error = {"^(Gem::)?LoadError: "},
          .find_missing_name = FindMissingName};
}

}  // namespace faultline::runner::ruby
