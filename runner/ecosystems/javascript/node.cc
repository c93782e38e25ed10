#include "runner/ecosystems/javascript/node.h"

#include <utility>
#include "common/one_of.h"
#include "common/text.h"

#include "runner/tools/journal.h"
#include "runner/tools/operands.h"
#include "runner/tools/pattern.h"

extern "C" const faultline::EmbeddedFile kNodeJournal;

namespace faultline::runner::javascript {
namespace {

// Returns the last error in the output that has a stack trace.
std::optional<Obstacle> FindNodeLoadError(std::string_view output) {
  // Node may first print the offending line: its location, its text, and a line of carets.
  static const Pattern kError(R"((?s)^(?:.*\n)?[^\n]*?\b(\w*Error)(?: ?\[[^\]\n]*\])?: ([^\n]*)\n)"
                              R"(((?:[^\n]*\n){0,30}?\s+at .*))");
  static const Pattern kLineAtFault(R"(((?:file://)?/[^\n]*:\d+)\n[^\n]*\n[ \t]*\^*\n)");
  static const Pattern kImporter(" imported from (.*)");

  std::string type;
  std::string message;
  std::string trace;
  if (!kError.Find(output, type, message, trace)) return std::nullopt;
  std::string location;
  if (kLineAtFault.Find(output, location)) trace = location + "\n" + trace;
  if (kImporter.Find(message, location)) trace = location + ":0\n" + trace;
  return MakeObstacle(v1::CAUSE_COLLECTION_ERROR, MakeProblem(type, message, trace));
}

std::optional<Obstacle> FindStartupError(std::string_view output) {
  static const Pattern kNoFiles(
      R"((?m)^(?:Error: )?((?:No test(?:s| files) found|Could not find ').*))");
  std::string message;
  if (kNoFiles.Find(output, message)) return MakeObstacle(v1::CAUSE_NOTHING_MATCHED, message);
  return FindNodeLoadError(output);
}

// Splits a failed case's name, which has the form "file > suite > title".
void SplitName(Case& test) {
  constexpr std::string_view kSeparator = " > ";
  const std::size_t end = test.name().find(kSeparator);
  if (test.state() != STATE_FAILED || end == std::string::npos) return;
  test.set_file(test.name().substr(0, end));
  test.set_name_in_file(test.name().substr(end + kSeparator.size()));
}

// Reads the journal (the file of results that Faultline's plugin writes), and also the output if
// the journal ends before any test.
class NodeReader : public ReportReader {
 public:
  std::optional<Report> Finish(const ToolArtifacts& artifacts) override {
    Report report = ReadJournal(artifacts);
    for (Case& each : *report.mutable_cases()) SplitName(each);
    if (!report.finished() && !report.began() && report.obstacles().empty()) {
      if (auto obstacle = FindStartupError(artifacts.output))
        AddObstacle(report, *std::move(obstacle));
    }
    return report;
  }
};

}  // namespace

bool IsNode(const Launch& launch) {
  return IsOneOf(launch.ExecutableName(), {"node", "nodejs"});
}

std::size_t ScriptIndex(const CommandLine& command) {
  const std::size_t index = AfterOptions(command, 1,
                                         {"-r",
                                          "--require",
                                          "--import",
                                          "--loader",
                                          "--experimental-loader",
                                          "-C",
                                          "--conditions",
                                          "--env-file",
                                          "-e",
                                          "--eval",
                                          "-p",
                                          "--print",
                                          "--test-name-pattern",
                                          "--test-skip-pattern",
                                          "--test-reporter",
                                          "--test-reporter-destination",
                                          "--test-concurrency",
                                          "--test-timeout",
                                          "--test-shard",
                                          "--test-isolation",
                                          "--test-global-setup",
                                          "--test-coverage-exclude",
                                          "--test-coverage-include",
                                          "--test-coverage-lines",
                                          "--test-coverage-branches",
                                          "--test-coverage-functions",
                                          "--test-rerun-failures"});
  return std::min(index, command.size());
}

std::optional<CommandLine> PackageProgram(const Launch& launch) {
  if (!IsNode(launch)) return std::nullopt;
  CommandLine command = launch.command;
  if (!StepTo(command, ScriptIndex(command))) return std::nullopt;
  // A script in the project may have the same name as a tool.
  const bool in_tree = launch.tree.Read(command[0]).has_value();
  if (in_tree && !Contains(command[0], "node_modules/")) return std::nullopt;
  return command;
}

bool RunsPackageProgram(const Launch& launch, CommandLine::Names names) {
  const std::optional<CommandLine> command = PackageProgram(launch);
  return command && IsOneOf(command->program(), names) && !command->Has({"--help", "--version"});
}

bool HasTestOption(const CommandLine& command) {
  const std::optional<std::size_t> option = command.Find({"--test"});
  return option && *option < ScriptIndex(command);
}

bool IsPlaywrightTest(const CommandLine& command) {
  const bool playwright = command.program() == "playwright" ||
                          command[0].ends_with("@playwright/test/cli.js") ||
                          command[0].ends_with("playwright/cli.js");
  return playwright && !command.is_module() && command[1] == "test";
}

std::string AddNodePlugin(Launch& launch, const std::string& name, const EmbeddedFile& plugin) {
  launch.AddFile("journal.cjs", kNodeJournal.bytes());
  return launch.AddFile(name, plugin.bytes());
}

std::unique_ptr<ReportReader> MakeNodeReader() {
  return std::make_unique<NodeReader>();
}

}  // namespace faultline::runner::javascript
