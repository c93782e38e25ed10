// Helpers shared by the test tools that run on Node.
#pragma once

#include <memory>
#include <string>

#include "common/embedded_file.h"
#include "runner/tools/tool.h"

namespace faultline::runner::javascript {

// Returns true if the executable is Node.
bool IsNode(const Launch& launch);

// Returns the index of the script in a `node` command, or the command's size if there is none.
std::size_t ScriptIndex(const CommandLine& command);

// If Node is running an installed package's program, returns the command starting at that program.
std::optional<CommandLine> PackageProgram(const Launch& launch);

// Returns true if Node is running one of these programs, other than for --help or --version.
bool RunsPackageProgram(const Launch& launch, CommandLine::Names names);

// Returns true if Node itself is given `--test`. A `--test` after the script's name does not count,
// since Node passes it to the script.
bool HasTestOption(const CommandLine& command);

// Returns true if a command that starts with a package's program is `playwright test`.
bool IsPlaywrightTest(const CommandLine& command);

// Returns the index of the program that nyc or c8 (both coverage tools) will run.
std::size_t CoveredProgramIndex(const CommandLine& command);

// Makes a Faultline plugin available in the sandbox, and returns its path. Also adds journal.cjs,
// with which the plugin writes its journal (a file of results).
std::string AddNodePlugin(Launch& launch, const std::string& name, const EmbeddedFile& plugin);

// Returns a reader of the plugin's journal. If the journal ends before any test, the reader looks
// for the reason in the output.
std::unique_ptr<ReportReader> MakeNodeReader();

}  // namespace faultline::runner::javascript
