#include "runner/discovery/rewrite.h"

#include <fmt/core.h>

#include "common/text.h"
#include "runner/tools/launchers.h"
#include "runner/tools/package_script.h"
#include "runner/tools/shell_script.h"
#include "runner/tools/tools.h"

namespace faultline::runner {
namespace {

bool Rewrite(Launch& launch, const ToolEdit& edit);

// Ends with the command that has the tool, as what follows that is no part of a test case.
std::optional<std::string> RewriteScript(std::string_view script, TreeView tree,
                                         const Launch& parent, const ToolEdit& edit) {
  const std::vector<ScriptCommand> commands =
      ParseSequence(script).value_or(std::vector<ScriptCommand>());
  std::string rewritten;
  for (const ScriptCommand& command : commands) {
    const CommandLine line(command.words, parent.command);
    if (line[0] == "cd") tree = tree.From(line[1]);
    Launch launch = {line, tree};
    const std::optional<Instrumented> found = Instrument(launch);
    if (found && (found->recognition == Recognition::kYes || &command == &commands.back())) {
      if (!Rewrite(launch, edit)) break;
      return rewritten + launch.command.Source();
    }
    rewritten += fmt::format("{} {} ", line.Source(), command.separator);
  }
  return std::nullopt;
}

// What a package manager does before a script: it goes to the package, puts the programs of its
// dependencies on the path, and runs the script's `pre` script.
std::string Preamble(const Launch& launch, const PackageScript& script) {
  const fs::path& package = script.tree.directory_inside();
  std::string preamble;
  if (package != launch.tree.directory_inside()) {
    const fs::path way = package.lexically_relative(launch.tree.directory_inside());
    preamble = fmt::format("cd {} && ", ShellJoin({"." / way}));
  }

  std::string up;
  preamble += "export PATH=\"$PWD/node_modules/.bin:";
  for (const fs::path& part : package.lexically_relative(script.tree.root_inside())) {
    if (part != ".") preamble += fmt::format("$PWD/{}node_modules/.bin:", up += "../");
  }
  preamble += "$PATH\" && ";

  const std::string manifest = script.tree.Read("package.json").value_or("");
  if (Contains(manifest, fmt::format("\"pre{}\"", script.name))) {
    preamble += ShellJoin({std::string(launch.command[0]), "run", "pre" + script.name}) + " && ";
  }
  return preamble;
}

bool Rewrite(Launch& launch, const ToolEdit& edit) {
  StepOverLaunchers(launch);
  CommandLine& command = launch.command;

  if (const std::optional<PackageScript> script = FindPackageScript(launch)) {
    const std::optional<std::string> text = RewriteScript(script->text, script->tree, launch, edit);
    if (!text) return false;
    const std::string preamble = Preamble(launch, *script);
    while (command.size() > 0) command.Erase(0);
    command.Insert(0, {"sh", "-c", preamble + *text});
    return true;
  }
  if (IsOneOf(command.program(), {"sh", "bash", "dash"})) {
    std::size_t index = 1;
    while (command[index].starts_with('-')) ++index;
    std::optional<std::string> text = RewriteScript(command[index], launch.tree, launch, edit);
    if (text) command.Replace(index, *text);
    return text.has_value();
  }
  return edit(launch);
}

}  // namespace

std::optional<std::vector<std::string>> RewriteToolCommand(Launch launch, const ToolEdit& edit) {
  // This also rules out scripts that call each other without end.
  if (!Instrument(launch) || !Rewrite(launch, edit)) return std::nullopt;
  return launch.command.Argv();
}

}  // namespace faultline::runner
