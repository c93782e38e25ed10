// What the programs of one language print when something goes wrong. Patterns are RE2's.
#pragma once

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

// A line by which a test tool that gave no report still says how its run went.
struct OutputPattern {
  enum class Meaning {
    kBegan,
    // These three sum a run up.
    kPassed,
    kFailed,
    kNothingRan,
    // It may be summing up tests that were all skipped.
    kNothingFailed,
    // Code could not be found or loaded. It matters only if the command fails.
    kCouldNotLoad,
    // No verdict is possible, whatever else happened.
    kInvalidatesRun,
  };

  // Matches at the start of a line.
  const char* pattern;
  Meaning meaning;
  v1::Cause cause = v1::CAUSE_UNSPECIFIED;
};

// What an error says is absent.
struct MissingName {
  v1::Symptom::Missing kind;
  std::string name;
};

struct MissingNamePattern {
  v1::Symptom::Missing kind;
  // Its one group is the name.
  Pattern pattern;
};

inline std::optional<MissingName> MatchMissingName(std::span<const MissingNamePattern> patterns,
                                                   std::string_view message) {
  std::string name;
  for (const auto& [kind, pattern] : patterns) {
    if (pattern.Find(message, name)) return MissingName{kind, std::move(name)};
  }
  return std::nullopt;
}

// Where a test failed.
struct FailureSite {
  // In a test file. It has no line if the file is only known to have been run.
  SourceLocation place;
  // Empty where the command failed as a whole.
  std::string_view case_name;
  // The last lines that the command printed, and the programs that it started.
  std::string_view output;
  std::span<const TracedProgram> programs;
};

// Any field may be left unset.
struct MessagePatterns {
  // The first that matches a line counts.
  std::vector<OutputPattern> output_patterns;
  // Match a whole line that says that a program is not installed. The one group is its name.
  std::vector<const char*> missing_program;
  // Match what a runtime says as it gives up for want of memory.
  std::vector<const char*> out_of_memory;
  // Match "TYPE: MESSAGE" of an error that says that a module could not be imported.
  std::vector<const char*> import_error;

  // `message` is "TYPE: MESSAGE" up to its first line end, and `source_line` is where it arose, if
  // known.
  std::optional<MissingName> (*find_missing_name)(std::string_view message,
                                                  std::string_view source_line) = nullptr;
  // A name that a test used on its way to a failure, and whose absence raised no error of its own.
  std::optional<MissingName> (*find_silent_missing_name)(const FailureSite& failure,
                                                         const TreeView& tree) = nullptr;
  // The first error of a compiler or a linker in some output.
  std::optional<Problem> (*find_build_error)(std::string_view output) = nullptr;
};

}  // namespace faultline::runner
