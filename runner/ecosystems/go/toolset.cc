#include "runner/ecosystems/go/toolset.h"

#include "common/one_of.h"

namespace faultline::runner::go {
namespace {

// Describes the command if it is a compiler, linter or installer, and otherwise returns nullopt.
std::optional<BuildStep> ReadBuildStep(const CommandLine& command) {
  // `go` runs `compile` once for each package.
  if (command.program() == "compile" && command.Has({"-pack"}))
    return CompileStepFor(command, ".go");
  const bool is_step =
      IsOneOf(Subcommand(command), {"build", "install", "vet", "generate", "get", "mod"}) ||
      IsOneOf(command.program(), {"gofmt", "staticcheck", "golangci-lint"});
  if (!is_step) return std::nullopt;
  return BuildStep();
}

}  // namespace

std::string_view Subcommand(const CommandLine& command) {
  // The subcommand may come after `-C FOLDER`.
  return command.program() == "go" ? command[command[1] == "-C" ? 3 : 1] : "";
}

const Toolset& Tools() {
  static const Toolset kToolset = {.static_programs = {{"go", "go.mod"}},
                                   .tools = {&kGoTest},
                                   .read_build_step = ReadBuildStep,
                                   .messages = MakeMessagePatterns(),
                                   .narrowing = MakeNarrowingRules()};
  return kToolset;
}

}  // namespace faultline::runner::go
