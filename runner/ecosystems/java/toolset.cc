#include "runner/ecosystems/java/toolset.h"

#include "common/one_of.h"

namespace faultline::runner::java {
namespace {

// Recognises a compiler, packager or linter. An empty BuildStep marks the command as part of a
// build without listing its files.
std::optional<BuildStep> ReadBuildStep(const CommandLine& command) {
  if (command.program() == "javac") return CompileStepFor(command, ".java");
  const bool is_step = IsOneOf(command.program(), {"ecj", "jar", "javadoc", "kotlinc", "scalac",
                                                   "groovyc", "checkstyle", "ktlint"});
  if (!is_step) return std::nullopt;
  return BuildStep();
}

}  // namespace

const Toolset& Tools() {
  static const Toolset kToolset = {.programs = {"java"},
                                   .tools = {&kVirtualMachine},
                                   .read_build_step = ReadBuildStep,
                                   .messages = MakeMessagePatterns()};
  return kToolset;
}

}  // namespace faultline::runner::java
