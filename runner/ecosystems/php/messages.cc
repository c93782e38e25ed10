// The patterns that recognise results and errors in the output of PHP and PHPUnit.

#include "common/text.h"
#include "runner/ecosystems/php/toolset.h"

namespace faultline::runner::php {
namespace {

std::optional<MissingName> FindMissingName(std::string_view message, std::string_view source_line) {
  static const MissingNamePattern kPatterns[] = {
      {v1::Symptom::MISSING_MEMBER, Pattern(R"(Call to undefined method .*?::(\w+))")},
      {v1::Symptom::MISSING_MEMBER, Pattern(R"(Method \S+::(\w+)(?:\(\))? does not exist)")},
      {v1::Symptom::MISSING_MEMBER, Pattern(R"(Undefined property: \S+::\$(\w+))")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(Call to (?:private|protected) method \S+::(\w+))")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(Call to undefined function (?:\S*\\)?(\w+))")},
      {v1::Symptom::MISSING_NAME,
       Pattern(R"(Undefined (?:class )?constant ['"]?(?:\S*(?:\\|::))?(\w+))")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(undeclared static property:? \S+::\$(\w+))")},
      {v1::Symptom::MISSING_NAME,
       Pattern(
           R"((?:Class|[Ii]nterface|Trait|Enum) ['"](?:\S*\\)?(\w+)['"] (?:not found|does not ex))")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(Trying to configure method .(\w+). which cannot)")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(Failed opening required '([^']+)')")},
      {v1::Symptom::MISSING_NAME, Pattern(R"(\brequire(?:_once)?\((.+?)\): [Ff]ailed to open)")},
      {v1::Symptom::MISSING_PARAMETER, Pattern(R"(Unknown named parameter \$(\w+))")},
      {v1::Symptom::MISSING_FILE, Pattern(R"(\((.+?)\): [Ff]ailed to open stream: No such file)")},
  };
  std::optional<MissingName> missing_name = MatchMissingName(kPatterns, message);
  // PHP uses the same message for instance and static calls. In a static call the source line names
  // the class itself, so the method counts as a missing name, as an undefined function would,
  // rather than as a missing member of some object.
  if (missing_name && missing_name->kind == v1::Symptom::MISSING_MEMBER &&
      Contains(source_line, "::" + missing_name->name + "(")) {
    missing_name->kind = v1::Symptom::MISSING_NAME;
  }
  return missing_name;
}

// Parses the output of `php -l`.
std::optional<Problem> FindSyntaxError(std::string_view output) {
  static const Pattern kError(
      R"((?m)^(?:PHP )?(?:Parse|Fatal) error: +(.*) in (.+) on line (\d+)$)");
  std::string message;
  std::string path;
  std::string line;
  if (!Contains(output, "Errors parsing ") || !kError.Find(output, message, path, line)) {
    return std::nullopt;
  }
  return MakeProblem("", message, path + ":" + line);
}

std::vector<OutputPattern> OutputPatterns() {
  using enum OutputPattern::Meaning;
  return {
      // PHPUnit
      {R"(No tests executed!$)", kNothingRan, v1::CAUSE_NOTHING_MATCHED},
      {R"(OK \(\d+ tests?, \d+ assertions?\)$)", kPassed},
      {R"(OK, but (incomplete, skipped|some tests were skipped))", kNothingRan, v1::CAUSE_SKIPPED},
      {R"(Tests: \d+, Assertions: \d+, (Errors|Failures): )", kFailed},
      {R"(Error in bootstrap script: )", kInvalidatesRun, v1::CAUSE_COLLECTION_ERROR},
      // The interpreter
      {R"(Could not open input file: )", kCouldNotLoad, v1::CAUSE_NOTHING_MATCHED},
      {R"((PHP )?Parse error: )", kCouldNotLoad, v1::CAUSE_COLLECTION_ERROR},
      {R"((PHP )?Fatal error: .*(Failed opening required|Class \S+ not found))", kCouldNotLoad,
       v1::CAUSE_IMPORT_ERROR},
  };
}

}  // namespace

MessagePatterns MakeMessagePatterns() {
  return {
      .output_patterns = OutputPatterns(),
      .missing_program = {R"(Could not open input file: (\S*vendor/bin/\S+))"},
      .out_of_memory = {R"(Allowed memory size of \d+ bytes exhausted)",
                        R"(Out of memory \(allocated \d+)"},
      .import_error = {R"(^Error: (Class|Interface|Trait|Enum) \S+ not found)",
                       R"(: (Failed opening required|require(_once)?\(.*\): [Ff]ailed to open))"},
      .find_missing_name = FindMissingName,
      .find_build_error = FindSyntaxError};
}

}  // namespace faultline::runner::php
