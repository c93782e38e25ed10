// The patterns that recognise results and errors in the output of `go test` and the Go compiler.

#include "runner/ecosystems/go/toolset.h"

namespace faultline::runner::go {
namespace {

std::optional<MissingName> FindMissingName(std::string_view message,
                                           std::string_view /*source_line*/) {
  static const MissingNamePattern kPatterns[] = {
      {v1::Symptom::MISSING_NAME, Pattern(R"(undefined: (?:\w+\.)?(\w+))")},
      {v1::Symptom::MISSING_NAME, Pattern(R"((?:has no field or method|unknown field) '?(\w+))")},
      {v1::Symptom::MISSING_NAME,
       Pattern(R"((?:no required module provides|cannot find) package "?([^\s";:]+))")},
      {v1::Symptom::MISSING_PARAMETER, Pattern(R"(too many arguments in call to (?:\S*\.)?(\w+))")},
      {v1::Symptom::MISSING_FILE, Pattern(R"((?:open|stat) (\S+): no such file or directory)")},
  };
  return MatchMissingName(kPatterns, message);
}

std::vector<OutputPattern> OutputPatterns() {
  using enum OutputPattern::Meaning;
  return {
      {R"(FAIL\t\S+ \[(build|setup) failed\]$)", kInvalidatesRun, v1::CAUSE_BUILD_ERROR},
      {R"(panic: test timed out after )", kInvalidatesRun, v1::CAUSE_TIMEOUT},
      {R"(ok  \t.*\[no tests to run\]$|\?   \t.*\[no test files\]$)", kNothingRan,
       v1::CAUSE_NOTHING_MATCHED},
      {R"(--- SKIP: \S+ \()", kNothingRan, v1::CAUSE_SKIPPED},
      {R"(--- FAIL: \S+ \()", kFailed},
      {R"(--- PASS: \S+ \()", kPassed},
      {R"(ok  \t\S+\t)", kNothingFailed},
  };
}

}  // namespace

std::optional<Problem> FindCompilerError(std::string_view output) {
  static const Pattern kError(R"((?m)^(?:vet: )?(\S[^:\n]*\.go:\d+):\d+: (.*))");
  std::string location;
  std::string message;
  if (!kError.Find(output, location, message)) return std::nullopt;
  return MakeProblem("", message, location);
}

MessagePatterns MakeMessagePatterns() {
  return {.output_patterns = OutputPatterns(),
          .out_of_memory = {kOutOfMemory},
          .find_missing_name = FindMissingName,
          .find_build_error = FindCompilerError};
}

}  // namespace faultline::runner::go
