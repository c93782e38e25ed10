#include <fmt/format.h>

#include "runner/ecosystems/javascript/toolset.h"

namespace faultline::runner::javascript {
namespace {

// Returns the name, member or file that the error message says is missing, if any.
std::optional<MissingName> FindMissingName(std::string_view message, std::string_view source_line) {
  static const MissingNamePattern kPatterns[] = {
      {v1::Symptom::MISSING_MEMBER,
       Pattern(R"(([\w$]+)\)? is not (?:a function|a constructor|iterable))")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(^(?:\w+: )?([\w$]+) is not defined)")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(Cannot find (?:module|package) '([^']+)')")},
      {v1::Symptom::MISSING_NAME,
       Pattern(R"((?:does not provide an export named|Named export) '([^']+)')")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(Failed to (?:load url|resolve import) "?([^"\s]+))")},
      {v1::Symptom::MISSING_NAME,
       Pattern(R"((?:Cannot find name|has no exported member(?: named)?) '([^']+)')")},
      {v1::Symptom::MISSING_MEMBER, Pattern(R"(Property '([^']+)' does not exist on type)")},
      {v1::Symptom::MISSING_FILE, Pattern(R"(ENOENT: no such file or directory, \w+ '(.*?)')")},
  };
  if (std::optional<MissingName> missing_name = MatchMissingName(kPatterns, message))
    return missing_name;

  // If `lib.Rates.standard` fails because `Rates` is missing, the error names only `standard`, so
  // find the missing member in the source line. Only a capitalised member counts, since it is
  // assumed to be an export. Any other is taken for a data field, whose absence is an ordinary bug.
  static const Pattern kReadFromUndefined(R"(properties of undefined \(reading '(\w+)'\))");
  std::string property;
  std::string owner;
  if (!kReadFromUndefined.Find(message, property) ||
      !Pattern(fmt::format(R"(\.([A-Z]\w*)\.{}\b)", property)).Find(source_line, owner)) {
    return std::nullopt;
  }
  return MissingName{v1::Symptom::MISSING_MEMBER, owner};
}

std::optional<Problem> FindTypeScriptError(std::string_view output) {
  static const Pattern kError(R"((?m)^(.+?)[(:](\d+)[,:]\d+(?:\):| -) error (TS\d+): (.*))");
  std::string path;
  std::string line;
  std::string type;
  std::string message;
  if (!kError.Find(output, path, line, type, message)) return std::nullopt;
  return MakeProblem(type, message, fmt::format("{}:{}", path, line));
}

// Returns the lines of output that show how a run of each test tool went. The escaped bytes are the
// UTF-8 of the cross, check mark and information sign that Node prints.
std::vector<OutputPattern> OutputPatterns() {
  using enum OutputPattern::Meaning;
  return {
      // node --test
      {R"(\s*failureType: '(hookFailed|cancelledByParent))", kInvalidatesRun,
       v1::CAUSE_FIXTURE_ERROR},
      {R"(\s*failureType: 'testTimeoutFailure')", kInvalidatesRun, v1::CAUSE_TIMEOUT},
      {R"((not ok \d+ -|\xE2\x9C\x96) (/.*|\S*(test|spec)\S*)\.[cm]?[jt]s( \([\d.]+ms\))?$)",
       kInvalidatesRun, v1::CAUSE_COLLECTION_ERROR},
      {R"((ok \d+ -|\xE2\x9C\x94) (/.*|\S*(test|spec)\S*)\.[cm]?[jt]s( \([\d.]+ms\))?$)",
       kInvalidatesRun, v1::CAUSE_NOTHING_MATCHED},
      {R"((#|\xE2\x84\xB9) fail [1-9]\d*$)", kFailed},
      {R"((#|\xE2\x84\xB9) pass [1-9]\d*$)", kPassed},
      {R"((#|\xE2\x84\xB9) pass 0$)", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
      {R"(\s*(error: .|Error( \[\w+\])?: )?Cannot find (module|package) ')", kCouldNotLoad,
       v1::CAUSE_IMPORT_ERROR},
      // Mocha and Playwright
      {R"(\s+(\d+\) )?.(before|after) (all|each). hook)", kInvalidatesRun, v1::CAUSE_FIXTURE_ERROR},
      {R"(\s*Exception during run: |.*\bat .*\(.*/mocha/lib/nodejs/esm-utils)", kInvalidatesRun,
       v1::CAUSE_COLLECTION_ERROR},
      {R"(\s+(Error: Timeout|Test timeout) of \d+ms exceeded)", kInvalidatesRun, v1::CAUSE_TIMEOUT},
      {R"(  [1-9]\d* (failing|failed|flaky)$)", kFailed},
      {R"(  [1-9]\d* (passing|passed) \([\d.]+m?[sm]\)$)", kPassed},
      {R"(  0 passing \(|  \d+ skipped$|(Error: )?No test(s| files) found)", kNothingRan,
       v1::CAUSE_NOTHING_MATCHED},
      // Jest and Vitest
      {R"(\s+\S+ Test suite failed to run$|\S+ Failed Suites \d+ )", kInvalidatesRun,
       v1::CAUSE_COLLECTION_ERROR},
      {R"(\S+ Unhandled Errors \S+$)", kInvalidatesRun, v1::CAUSE_FIXTURE_ERROR},
      {R"(\s*Tests:?  +\d+ failed)", kFailed},
      {R"(\s*Tests:?  +(\d+ \w+(,| \|) )*\d+ passed)", kPassed},
      {R"(\s*Tests:?  +(\d+ (skipped|todo|total)|no tests))", kNothingRan,
       v1::CAUSE_NOTHING_MATCHED},
      // npm
      {R"(npm (ERR!|error) Missing script: )", kCouldNotLoad, v1::CAUSE_NOTHING_MATCHED},
  };
}

}  // namespace

MessagePatterns MakeMessagePatterns() {
  return {.output_patterns = OutputPatterns(),
          .missing_program = {R"(npm (?:ERR!|error) request to \S+/(\S+) failed: cache mode.*)"},
          .out_of_memory = {"JavaScript heap out of memory", "Fatal process (?:OOM|out of memory)"},
          .import_error =
              {R"(^\w*: (Cannot find (module|package) |Failed to (load url|resolve import) ))",
               R"(^\w*: (Named export '|Package subpath .* not defined))",
               R"(^\w*: The requested module .* does not provide an export named )"},
          .find_missing_name = FindMissingName,
          .find_silent_missing_name = FindUndefinedExport,
          .find_build_error = FindTypeScriptError};
}

}  // namespace faultline::runner::javascript
