// All that an ecosystem knows of running tests and reading what came of them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/messages.h"
#include "runner/tools/narrowing.h"
#include "runner/tools/tool.h"
#include "runner/trace/termination.h"

namespace faultline::runner {

// A test tool that loads no libraries, and so is intercepted through PATH.
struct StaticProgram {
  std::string_view name;
  // A file by which to know a project that needs it.
  std::string_view project_file;
};

// A run of a compiler, linker, linter or installer. Paths are as its command spells them.
struct BuildStep {
  // Set for a compiler or a linker.
  std::vector<std::string> inputs;
  // Set where it may be, or become part of, a test program.
  std::string output;
  // The inputs bring in headers or modules, which can be used in no other way.
  bool includes_files = false;
};

// A step that compiles the words of the command that have this extension.
inline BuildStep CompileStepFor(const CommandLine& command, std::string_view extension) {
  BuildStep step;
  for (std::size_t index = 1; index < command.size(); ++index) {
    if (command[index].ends_with(extension)) step.inputs.emplace_back(command[index]);
  }
  return step;
}

// Has an interpreter parse a script without running it.
struct SyntaxCheck {
  // Patterns for a whole name: of the interpreter in a `#!` line, without its version, and of the
  // extension of a script that has no such line.
  const char* interpreters = "";
  const char* extension = "";
  // The script's path is added. It exits with 0 if the syntax is right.
  std::vector<std::string> argv;
};

// A program that was compiled from a test file, and has ended.
struct TestProgram {
  std::string name;
  Termination termination;
  // It may hold what other programs printed too.
  std::string_view output;
  const TreeView& tree;
  const TestFilePredicate& is_test_file;
};

// Fills a store of compiled modules that the ecosystem's plugin reads. See CompileCache.
struct ModuleCompiler {
  // Whether a program of this name is the interpreter whose plugin reports misses.
  bool (*supports_interpreter)(std::string_view interpreter);
  // Names and contents. The interpreter runs the first.
  std::vector<std::pair<std::string_view, std::string_view>> files;
};

// Any field may be left unset.
struct Toolset {
  // The toolchain's programs that `tools` are asked about, as Launch::ExecutableName gives them.
  // They are asked about every program that is the project's own, too.
  std::vector<std::string_view> programs;
  std::vector<StaticProgram> static_programs;
  // The first that recognises a program has it.
  std::vector<const Tool*> tools;

  // Nothing unless the command is a build step of this language.
  std::optional<BuildStep> (*read_build_step)(const CommandLine& command) = nullptr;
  // Adds the program's case, or what kept it from running. Required if steps have outputs.
  void (*read_test_program)(const TestProgram& program, Report& report) = nullptr;

  const ModuleCompiler* module_compiler = nullptr;
  std::vector<SyntaxCheck> syntax_checks;
  MessagePatterns messages;
  NarrowingRules narrowing;
};

}  // namespace faultline::runner
