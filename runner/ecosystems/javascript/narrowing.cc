// Narrows a JavaScript test command: rewrites it so that it runs a single test case. Each StepOver
// function skips a wrapper such as `npx`, so that the command starts at the wrapped program. Each
// Match function recognises one test tool, and its Narrow function rewrites the command.

#include <fmt/format.h>

#include "common/one_of.h"
#include "common/text.h"
#include "runner/ecosystems/javascript/node.h"
#include "runner/ecosystems/javascript/package_script.h"
#include "runner/ecosystems/javascript/toolset.h"
#include "runner/tools/operands.h"
#include "runner/tools/selection.h"

namespace faultline::runner::javascript {
namespace {

bool StepOverExec(Launch& launch) {
  CommandLine& command = launch.command;
  const bool exec = IsOneOf(command.program(), {"npm", "pnpm", "yarn"}) && command[1] == "exec";
  if (!exec && command.program() != "npx") return false;
  const std::size_t index =
      AfterOptions(command, exec ? 2 : 1, {"-p", "--package", "-w", "--workspace", "--prefix"});
  // Without `--`, npm would treat the added options as its own.
  const bool npm_takes_options = command.program() == "npm" && command[index - 1] != "--";
  if (npm_takes_options && command[index + 1] == "--") command.Erase(index + 1);
  if (npm_takes_options && index < command.size()) command.Insert(index, {"--"});
  return StepTo(command, npm_takes_options ? index + 1 : index);
}

bool StepOverNode(Launch& launch) {
  CommandLine& command = launch.command;
  if (command.program() != "node" || HasTestOption(command)) return false;
  const std::size_t index = ScriptIndex(command);
  return Contains(command[index], "node_modules/") && StepTo(command, index);
}

bool StepOverCoverage(Launch& launch) {
  CommandLine& command = launch.command;
  return IsOneOf(command.program(), {"nyc", "c8"}) && StepTo(command, CoveredProgramIndex(command));
}

bool StepOverCrossEnv(Launch& launch) {
  if (launch.command.program() != "cross-env" || !StepTo(launch.command, 1)) return false;
  launch.command.StepOverAssignments();
  return true;
}

Selector::Match MatchNodeTest(const Launch& launch) {
  return Selector::YesIf(IsOneOf(launch.command.program(), {"node", "nodejs", "tsx"}) &&
                         HasTestOption(launch.command));
}

bool NarrowNodeTest(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"--test-name-pattern"});
  RemoveOperands(command, *file,
                 {.valued = "-C -r --env-file --experimental-loader --import --loader --require "
                            "--test-coverage-exclude --test-coverage-include --test-global-setup "
                            "--test-reporter --test-reporter-destination"});
  // Node 20 matches only a case's own title, and ignores options after a file.
  command.Append({fmt::format("--test-name-pattern=^{}$", NamePattern({test.names.back()}))});
  command.Insert(command.size(), {*file});
  return true;
}

Selector::Match MatchJest(const Launch& launch) {
  return Selector::YesIf(launch.command.program() == "jest");
}

bool NarrowJest(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-t", "--testNamePattern", "--testPathPattern", "--testPathPatterns"});
  command.RemoveFlag({"--runTestsByPath"});
  RemoveOperands(command, *file,
                 {.valued = "-c -w --config --coverageDirectory --env --globalSetup --preset "
                            "--projects --reporters --rootDir --roots --setupFiles "
                            "--setupFilesAfterEnv --testMatch --testPathIgnorePatterns"});
  command.Insert(
      1, {"--runTestsByPath", *file, "-t", fmt::format("^{}$", NamePattern(test.names, " "))});
  return true;
}

Selector::Match MatchVitest(const Launch& launch) {
  return Selector::YesIf(launch.command.program() == "vitest" &&
                         !IsOneOf(launch.command[1], {"bench", "list", "init"}));
}

bool NarrowVitest(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-t", "--testNamePattern"});
  RemoveOperands(command, *file,
                 {.valued = "-c -r --config --dir --exclude --outputFile --project --reporter "
                            "--root --workspace"});
  // The text before and between the titles differs between Vitest versions.
  command.Insert(1,
                 {"run", *file, "-t", fmt::format("^ ?{}$", NamePattern(test.names, "( | > )"))});
  return true;
}

Selector::Match MatchMocha(const Launch& launch) {
  return Selector::YesIf(IsOneOf(launch.command.program(), {"mocha", "_mocha"}));
}

bool NarrowMocha(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-g", "--grep", "-f", "--fgrep", "--spec"});
  command.RemoveFlag({"-i", "--invert"});
  // Keep other files that are named explicitly, since they may define global hooks.
  const auto is_one_file = [&](std::string_view word) {
    return HasExtension(word) && !Contains(word, "*") && word != *file;
  };
  RemoveOperands(command, *file,
                 {.valued = "-j -n -O -r -R -s -t -u --config --exclude --extension --file "
                            "--ignore --import --loader --node-option --package --reporter "
                            "--reporter-option --reporter-options --require",
                  .keep = is_one_file});
  command.Append({fmt::format("--grep=^{}$", NamePattern(test.names, " ")), *file});
  return true;
}

Selector::Match MatchPlaywright(const Launch& launch) {
  return Selector::YesIf(IsPlaywrightTest(launch.command));
}

bool NarrowPlaywright(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-g", "--grep", "--grep-invert"});
  RemoveOperands(command, *file,
                 {.first = 2, .valued = "-c -j --config --output --project --reporter --tsconfig"});
  // A full title starts with the project and the file, and may have tags after any part.
  std::vector<std::string> titles = test.names;
  titles.insert(titles.begin(), fs::path(*file).filename());
  command.Insert(2, {NamePattern({*file}) + "$", "--grep",
                     NamePattern(titles, R"(( @\S+)* )") + R"(( @\S+)*$)"});
  return true;
}

}  // namespace

NarrowingRules MakeNarrowingRules() {
  return {.selectors = {{MatchNodeTest, NarrowNodeTest},
                        {MatchMocha, NarrowMocha},
                        {MatchJest, NarrowJest},
                        {MatchVitest, NarrowVitest},
                        {MatchPlaywright, NarrowPlaywright}},
          .launchers = {StepOverExec, StepOverNode, StepOverCoverage, StepOverCrossEnv},
          .find_script = FindPackageScript,
          .files = {"package.json", ".npmrc", ".yarnrc.yml"}};
}

}  // namespace faultline::runner::javascript
