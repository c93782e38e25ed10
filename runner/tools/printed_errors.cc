#include "runner/tools/printed_errors.h"

#include <fmt/core.h>

#include <string>

#include "runner/tools/output.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {

std::optional<Obstacle> FindMissingProgram(std::string_view output) {
  static const Pattern kComplaints[] = {
      Pattern(R"((?m)^\S*(?:python|pypy)[\d.]*t?: No module named (\S+)$)"),
      Pattern(R"((?m)^\S*sh: (?:(?:line )?\d+: )?(?:exec: )?(\S+): (?:command )?not found$)"),
      Pattern(R"((?m)^\S*env: \W+?([\w./-]+)\W*: No such file or directory$)"),
      Pattern(R"((?m)^(?:Command not found: |error: Failed to spawn: `)([^\s`]+))"),
      Pattern(R"((?m)^npm (?:ERR!|error) request to \S+/(\S+) failed: cache mode)"),
      Pattern(R"((?m)^(?:pyenv: (\S+): command not found))"),
      Pattern(R"((?m)^error: rustup could not choose a version of (\S+) to run)"),
      Pattern(R"((?m)^error: linker `(\S+)` not found)"),
  };
  std::string program;
  for (const Pattern& complaint : kComplaints) {
    if (complaint.Find(output, program)) {
      return MakeObstacle(v1::CAUSE_TOOL_MISSING, fmt::format("{} is not installed", program));
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> FindBuildError(std::string_view output) {
  static const Pattern kRust(R"((?m)^error(?:\[(E\d+)\])?: (.*)\n\s*--> (.*))");
  static const Pattern kC(R"((?m)^(.+?:\d+)(?::\d+)?: (?:(fatal error: .*)|error: (.*)))");
  static const Pattern kGo(R"((?m)^(?:vet: )?(\S[^:\n]*\.go:\d+):\d+: (.*))");
  static const Pattern kTypeScript(R"((?m)^(.+?)[(:](\d+)[,:]\d+(?:\):| -) error (TS\d+): (.*))");
  static const Pattern kLinker(R"((undefined reference to .*))");

  std::string type;
  std::string message;
  std::string place;
  std::string more;
  if (kC.Find(output, place, message, more)) {
    message += more;
  } else if (kTypeScript.Find(output, place, more, type, message)) {
    place += ":" + more;
  } else if (!kRust.Find(output, type, message, place) && !kGo.Find(output, place, message) &&
             !kLinker.Find(output, message)) {
    return std::nullopt;
  }
  return MakeObstacle(v1::CAUSE_BUILD_ERROR, MakeProblem(type, message, place));
}

std::string LastComplaint(std::string_view output) {
  constexpr std::size_t kLinesConsidered = 10;
  static const Pattern kComplaint(R"((?im)(?s:.*)^(.*\berror\b.*)$)");
  std::string line = LastLines(output, 1);
  kComplaint.Find(LastLines(output, kLinesConsidered), line);
  return line;
}

bool IsNodeImportError(std::string_view message) {
  static const Pattern kComplaint(
      "^(Cannot find (module|package) |Failed to (load url|resolve import) |Named export '|"
      "The requested module .* does not provide an export named |Package subpath .* not defined)");
  return kComplaint.Find(message);
}

std::optional<Obstacle> FindNodeLoadError(std::string_view output) {
  // Node may show the line at fault first: its place, its text, and marks beneath that.
  static const Pattern kError(R"((?s)^(?:.*\n)?[^\n]*?\b(\w*Error)(?: ?\[[^\]\n]*\])?: ([^\n]*)\n)"
                              R"(((?:[^\n]*\n){0,30}?\s+at .*))");
  static const Pattern kLineAtFault(R"(((?:file://)?/[^\n]*:\d+)\n[^\n]*\n[ \t]*\^*\n)");
  static const Pattern kImporter(" imported from (.*)");

  std::string type;
  std::string message;
  std::string trace;
  if (!kError.Find(output, type, message, trace)) return std::nullopt;
  std::string place;
  if (kLineAtFault.Find(output, place)) trace = place + "\n" + trace;
  if (kImporter.Find(message, place)) trace = place + ":0\n" + trace;
  return MakeObstacle(
      IsNodeImportError(message) ? v1::CAUSE_IMPORT_ERROR : v1::CAUSE_COLLECTION_ERROR,
      MakeProblem(type, message, trace));
}

std::optional<Obstacle> FindOutOfMemory(std::string_view output) {
  static const Pattern kComplaint(
      R"((JavaScript heap out of memory|Fatal process (?:OOM|out of memory)|std::bad_alloc|)"
      R"(memory allocation of \d+ bytes failed|fatal error: (?:runtime: )?out of memory))");
  std::string complaint;
  if (!kComplaint.Find(output, complaint)) return std::nullopt;
  return MakeObstacle(v1::CAUSE_RESOURCE_CAP, fmt::format("it ran out of memory ({})", complaint));
}

}  // namespace faultline::runner
