#include "runner/ecosystems/javascript/toolset.h"

#include "common/one_of.h"
#include "runner/ecosystems/javascript/node.h"

namespace faultline::runner::javascript {
namespace {

std::optional<BuildStep> ReadBuildStep(const CommandLine& command) {
  const std::string program = command.program();
  const bool installs =
      IsOneOf(program, {"npm", "pnpm", "yarn"}) && IsOneOf(command[1], {"install", "i", "ci"});
  const bool checks_syntax =
      program == "node" && command.Find({"--check", "-c"}) == ScriptIndex(command) - 1;
  const bool is_step =
      IsOneOf(program, {"tsc", "babel", "esbuild", "rollup", "webpack", "tsup", "node-gyp",
                        "eslint", "prettier", "biome", "standard", "xo", "jshint"});
  if (!installs && !checks_syntax && !is_step) return std::nullopt;
  return program == "tsc" ? CompileStepFor(command, ".ts") : BuildStep();
}

}  // namespace

const Toolset& Tools() {
  static const Toolset kToolset = {
      .programs = {"node", "nodejs"},
      .tools = {&kJest, &kMocha, &kVitest, &kPlaywright, &kCoverage, &kNodeTest, &kScript},
      .read_build_step = ReadBuildStep,
      .syntax_checks = {{.interpreters = "node",
                         .extension = R"(\.[cm]?js)",
                         .argv = {"node", "--check"}}},
      .messages = MakeMessagePatterns(),
      .narrowing = MakeNarrowingRules()};
  return kToolset;
}

}  // namespace faultline::runner::javascript
