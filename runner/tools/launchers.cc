#include "runner/tools/launchers.h"

#include <algorithm>
#include <array>

#include "common/text.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

// The index of the first word from `index` on that is no option, nor the value of one of `valued`.
std::size_t AfterOptions(const CommandLine& command, std::size_t index, CommandLine::Names valued) {
  while (command[index].starts_with('-')) {
    if (command[index] == "--") return index + 1;
    index += IsOneOf(command[index], valued) ? 2 : 1;
  }
  return index;
}

bool StepTo(CommandLine& command, std::size_t index) {
  if (index >= command.size()) return false;
  command.StepOver(index);
  return true;
}

// Follows an option, among the words before `end`, that changes the working directory.
void FollowDirectory(Launch& launch, std::size_t end, CommandLine::Names names) {
  if (launch.command.Find(names).value_or(end) >= end) return;
  launch.tree = launch.tree.From(*launch.command.Value(names));
}

bool Env(Launch& launch) {
  CommandLine& command = launch.command;
  if (!IsOneOf(command.program(), {"env", "cross-env"})) return false;
  const std::size_t end = AfterOptions(command, 1, {"-u", "--unset", "-C", "--chdir"});
  if (end >= command.size()) return false;
  FollowDirectory(launch, end, {"-C", "--chdir"});
  for (std::size_t index = 1; index < end; ++index) {
    if (IsOneOf(command[index], {"-", "-i", "--ignore-environment"})) command.ForgetVariables();
    if (IsOneOf(command[index], {"-u", "--unset"})) command.ForgetVariable(command[index + 1]);
  }
  command.StepOver(end);
  command.StepOverAssignments();
  return true;
}

bool Wrapper(Launch& launch) {
  CommandLine& command = launch.command;
  const std::string program = command.program();
  if (program == "timeout") {
    return StepTo(command, AfterOptions(command, 1, {"-k", "--kill-after", "-s", "--signal"}) + 1);
  }
  return IsOneOf(program, {"exec", "nice", "xvfb-run"}) &&
         StepTo(command, AfterOptions(command, 1, {"-n", "-s", "--server-args"}));
}

bool Python(Launch& launch) {
  static const Pattern kInterpreter(R"(^(python|pypy)[\d.]*t?$)");
  // These make it ignore PYTHONPATH, by which plugins are found, or run something else.
  static const Pattern kUnsupported("^-[A-VYZa-z]*[EIc]");
  CommandLine& command = launch.command;
  if (!kInterpreter.Find(command.program())) return false;

  std::size_t index = 1;
  for (; command[index].starts_with('-'); ++index) {
    const std::string option(command[index]);
    if (option.starts_with("-m") && option != "-m") {
      command.Replace(index, option.substr(2));
      command.Insert(index, {"-m"});
    }
    if (command[index] == "-m") {
      command.StepToModule(index + 1);
      return true;
    }
    if (kUnsupported.Find(option)) return false;
    if (IsOneOf(option, {"-W", "-X"})) ++index;
  }
  return command[index].ends_with("bin/pytest") && StepTo(command, index);
}

bool PythonCoverage(Launch& launch) {
  CommandLine& command = launch.command;
  if (command.program() != "coverage" || command[1] != "run") return false;
  const std::size_t index = AfterOptions(
      command, 2, {"--source", "--include", "--omit", "--rcfile", "--data-file", "--context"});
  if (command[index - 1] != "-m") return false;
  command.StepToModule(index);
  return true;
}

bool Uv(Launch& launch) {
  CommandLine& command = launch.command;
  if (command.program() != "uv") return false;
  const CommandLine::Names valued = {"--with",
                                     "--with-editable",
                                     "--with-requirements",
                                     "--extra",
                                     "--no-extra",
                                     "--group",
                                     "--only-group",
                                     "--no-group",
                                     "--package",
                                     "--python",
                                     "-p",
                                     "-w",
                                     "--project",
                                     "--directory",
                                     "--env-file",
                                     "--index",
                                     "--cache-dir",
                                     "--config-file",
                                     "--color"};
  const std::size_t verb = AfterOptions(command, 1, valued);
  const std::size_t index = AfterOptions(command, verb + 1, valued);
  if (command[verb] != "run" || index >= command.size()) return false;

  FollowDirectory(launch, index, {"--directory"});
  // There is no network, so the environment has to be used as it is.
  command.SetVariable("UV_NO_SYNC", "1");
  command.SetVariable("UV_OFFLINE", "1");
  if (IsOneOf(command[index - 1], {"-m", "--module"})) {
    command.StepToModule(index);
  } else {
    command.StepOver(index);
  }
  return true;
}

bool PythonProjectManager(Launch& launch) {
  CommandLine& command = launch.command;
  if (!IsOneOf(command.program(), {"poetry", "pdm", "pipenv", "hatch", "rye"})) return false;
  const std::size_t verb = AfterOptions(command, 1, {"-C", "--directory", "-P", "--project"});
  return command[verb] == "run" && StepTo(command, AfterOptions(command, verb + 1, {}));
}

bool PackageExec(Launch& launch) {
  CommandLine& command = launch.command;
  const bool exec = IsOneOf(command.program(), {"npm", "pnpm", "yarn"}) && command[1] == "exec";
  if (!exec && command.program() != "npx") return false;
  const std::size_t index =
      AfterOptions(command, exec ? 2 : 1, {"-p", "--package", "-w", "--workspace", "--prefix"});
  // Without `--`, npm would take the options that are added for its own.
  const bool npm_takes_options = command.program() == "npm" && command[index - 1] != "--";
  if (npm_takes_options && command[index + 1] == "--") command.Erase(index + 1);
  if (npm_takes_options && index < command.size()) command.Insert(index, {"--"});
  // It would otherwise keep trying to download a tool that is missing.
  command.SetVariable("npm_config_offline", "true");
  return StepTo(command, npm_takes_options ? index + 1 : index);
}

bool NodeScript(Launch& launch) {
  CommandLine& command = launch.command;
  if (command.program() != "node" || command.Has({"--test"})) return false;
  const std::size_t index = AfterOptions(command, 1, {"-r", "--require", "--import", "--loader"});
  return Contains(command[index], "node_modules/") && StepTo(command, index);
}

bool NodeCoverage(Launch& launch) {
  CommandLine& command = launch.command;
  if (!IsOneOf(command.program(), {"nyc", "c8"})) return false;
  const bool flagged = command.RemoveFlag({"--check-coverage", "--100"});
  launch.TurnedOff("coverage thresholds",
                   flagged || launch.SettingsMention({".nycrc", ".c8rc", "nyc.", "package.json"},
                                                     "check-coverage"));
  const std::size_t index =
      AfterOptions(command, 1, {"--reporter",    "-r",           "--include", "-n",
                                "--exclude",     "-x",           "--require", "-i",
                                "--extension",   "-e",           "--lines",   "--branches",
                                "--functions",   "--statements", "--src",     "--report-dir",
                                "--reports-dir", "-o",           "--config",  "-c"});
  // Last, so that c8 does not take the program for the value of a switch.
  const std::size_t end = std::min(command[index - 1] == "--" ? index - 1 : index, command.size());
  command.Insert(end, {"--check-coverage=false"});
  return StepTo(command, index + 1);
}

// Each steps over its launcher if the program is that, and says whether it did.
constexpr std::array kLaunchers = {
    Env,         Wrapper,    Python,       PythonCoverage, Uv, PythonProjectManager,
    PackageExec, NodeScript, NodeCoverage,
};

}  // namespace

void StepOverLaunchers(Launch& launch) {
  while (std::ranges::any_of(kLaunchers, [&](const auto step) { return step(launch); })) {
  }
}

}  // namespace faultline::runner
