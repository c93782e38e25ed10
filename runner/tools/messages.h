// Patterns for the error messages of one language's programs. They use RE2 syntax.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/pattern.h"
#include "runner/tools/report.h"
#include "runner/tools/tree_view.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// Matches a line of output that shows how a test tool's run went, for tools that gave no report.
struct OutputPattern {
  enum class Meaning {
    // The tool has started to run tests.
    kBegan,
    // kPassed, kFailed and kNothingRan mark a tool's final summary line.
    kPassed,
    kFailed,
    kNothingRan,
    // The summary reports no failure, but every test may have been skipped.
    kNothingFailed,
    // Code could not be found or loaded. This counts only if the command fails.
    kCouldNotLoad,
    // The run counts as neither a pass nor a failure, whatever else the output shows.
    kInvalidatesRun,
  };

  // The pattern is anchored at the start of a line.
  const char* pattern;
  Meaning meaning;
  // Why the test did not run, for kNothingRan, kCouldNotLoad and kInvalidatesRun.
  v1::Cause cause = v1::CAUSE_UNSPECIFIED;
};

// A name, parameter or file that an error says does not exist.
struct MissingName {
  v1::Symptom::Missing kind;
  std::string name;
};

// Describes a parameter that a call passed by position. `position` counts from 1.
inline MissingName MissingPositionalParameter(int position, std::string_view function) {
  return {v1::Symptom::MISSING_PARAMETER, fmt::format("parameter {} of {}", position, function)};
}

// Matches one kind of error message about a missing name.
struct MissingNamePattern {
  v1::Symptom::Missing kind;
  // The pattern has one capture group, which is the missing name.
  Pattern pattern;
};

// Returns the name that the first matching pattern captures.
inline std::optional<MissingName> MatchMissingName(std::span<const MissingNamePattern> patterns,
                                                   std::string_view message) {
  std::string name;
  for (const auto& [kind, pattern] : patterns) {
    if (pattern.Find(message, name)) return MissingName{kind, std::move(name)};
  }
  return std::nullopt;
}

// The location of a test failure, with the evidence from its run.
struct FailureSite {
  // A location in a test file. Its line is zero if it is known only that the file was run.
  SourceLocation location;
  // Empty if the command failed as a whole.
  std::string_view case_name;
  // The last lines that the command printed, and the programs that it started.
  std::string_view output;
  std::span<const TracedProgram> programs;
};

// One language's message patterns. Any field may be left unset.
struct MessagePatterns {
  // If several patterns match a line, the first is used.
  std::vector<OutputPattern> output_patterns;
  // Each matches a whole line saying that a program is not installed, and captures the program.
  std::vector<const char*> missing_program;
  // Each matches a runtime's out-of-memory message.
  std::vector<const char*> out_of_memory;
  // Each matches the "TYPE: MESSAGE" of an error saying that a module could not be imported.
  std::vector<const char*> import_error;

  // Returns the name that an error says is missing. `message` is the first line of "TYPE: MESSAGE".
  // `source_line` is the text of the line that raised the error, or empty if that is unknown.
  std::optional<MissingName> (*find_missing_name)(std::string_view message,
                                                  std::string_view source_line) = nullptr;
  // For languages in which using an undefined name raises no error, such as a missing export in
  // JavaScript: returns such a name if the test used one before it failed.
  std::optional<MissingName> (*find_silent_missing_name)(const FailureSite& failure,
                                                         const TreeView& tree) = nullptr;
  // Returns the first compiler or linker error in the output.
  std::optional<Problem> (*find_build_error)(std::string_view output) = nullptr;
};

}  // namespace faultline::runner
