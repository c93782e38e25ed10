#include "runner/tools/tools.h"

#include <array>
#include <utility>
#include <vector>

#include "runner/tools/launchers.h"
#include "runner/tools/package_script.h"
#include "runner/tools/pattern.h"
#include "runner/tools/shell_script.h"

namespace faultline::runner {

extern const Tool kCargoTest, kGoTest, kGoogleTest, kJest, kMocha, kNodeTest, kPlaywright, kPytest,
    kUnittest, kVitest;

namespace {

// The first that recognises a command has it.
constexpr std::array kTools = {
    &kPytest, &kUnittest,   &kNodeTest, &kMocha,     &kJest,
    &kVitest, &kPlaywright, &kGoTest,   &kCargoTest, &kGoogleTest,
};

// Scripts may call each other without end, so only so many are followed.
constexpr int kMostScripts = 32;

class Search {
 public:
  std::optional<Instrumented> InCommand(Launch launch);

 private:
  // Changes `script` so that the one test tool in it gives a report. The result keeps the command
  // of `parent`, which is what runs the script.
  std::optional<Instrumented> InScript(std::string& script, TreeView tree, const Launch& parent);

  int scripts_followed_ = 0;
};

// The index of the script in `sh -c SCRIPT`.
std::optional<std::size_t> FindShellScript(const CommandLine& command) {
  static const Pattern kRunsScript("^-[a-z]*c$");
  if (!IsOneOf(command.program(), {"sh", "bash", "dash"})) return std::nullopt;
  for (std::size_t index = 1; command[index].starts_with('-'); ++index) {
    if (!kRunsScript.Find(command[index]) || index + 1 == command.size()) continue;
    // An outer shell would expand variables in it first.
    const std::string& source = command.word(index + 1).source;
    if (!source.starts_with('\'') && source.find('$') != std::string::npos) break;
    return index + 1;
  }
  return std::nullopt;
}

std::optional<Instrumented> Search::InScript(std::string& script, TreeView tree,
                                             const Launch& parent) {
  const std::optional<std::vector<ScriptCommand>> commands = ParseSequence(script);
  if (!commands || ++scripts_followed_ > kMostScripts) return std::nullopt;

  std::optional<Instrumented> found;
  std::string changed;
  for (const ScriptCommand& command : *commands) {
    const CommandLine line(command.words, parent.command);
    if (line[0] == "cd") tree = tree.From(line[1]);
    std::optional<Instrumented> here =
        InCommand({line, tree, parent.exchange_inside, parent.files, parent.adjustments});
    const bool only_candidate = !found && &command == &commands->back();
    if (here && here->recognition == Recognition::kPerhaps && !only_candidate) here.reset();
    if (here && found) return std::nullopt;

    changed += (here ? here->launch.command : line).Source();
    if (!command.separator.empty()) changed += " " + command.separator + " ";
    if (here) found = std::move(here);
  }
  if (!found) return std::nullopt;
  script = std::move(changed);
  found->launch.command = parent.command;
  return found;
}

std::optional<Instrumented> Search::InCommand(Launch launch) {
  StepOverLaunchers(launch);

  if (const std::optional<PackageScript> script = FindPackageScript(launch)) {
    std::string text = script->text;
    std::optional<Instrumented> found = InScript(text, script->tree, launch);
    if (found) SubstituteScript(found->launch, *script, text);
    return found;
  }
  if (const std::optional<std::size_t> index = FindShellScript(launch.command)) {
    std::string text(launch.command[*index]);
    std::optional<Instrumented> found = InScript(text, launch.tree, launch);
    if (found) found->launch.command.Replace(*index, std::move(text));
    return found;
  }
  for (const Tool* tool : kTools) {
    const Recognition recognition = tool->recognise(launch);
    if (recognition == Recognition::kNo) continue;
    std::unique_ptr<Reader> reader = tool->instrument(launch);
    return Instrumented{tool, recognition, std::move(reader), std::move(launch)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Instrumented> Instrument(Launch launch) {
  return Search().InCommand(std::move(launch));
}

}  // namespace faultline::runner
