// What the tools that run on Node have in common.
#pragma once

#include <memory>
#include <string>

#include "common/embedded_file.h"
#include "runner/tools/tool.h"

namespace faultline::runner::javascript {

// The index of the script in a command that starts with Node, or else the command's size.
std::size_t ScriptIndex(const CommandLine& command);

// The command from its script on, if it has Node run the program of an installed package.
std::optional<CommandLine> PackageProgram(const Launch& launch);

// Whether the command has Node run one of these programs, and for more than its help or version.
bool RunsPackageProgram(const Launch& launch, CommandLine::Names names);

// Whether Node is given `--test`, which after the first file would belong to that script.
bool HasTestOption(const CommandLine& command);

// Whether a command that starts with a package's program is `playwright test`.
bool IsPlaywrightTest(const CommandLine& command);

// The index of the program that nyc or c8 is to start.
std::size_t CoveredProgramIndex(const CommandLine& command);

// Provides a file of plugins/ together with the journal module, and returns its path.
std::string AddNodePlugin(Launch& launch, const std::string& name, const EmbeddedFile& plugin);

// Reads the plugin's journal. If that breaks off before any test, it reads the output for why.
std::unique_ptr<ReportReader> MakeNodeReader();

}  // namespace faultline::runner::javascript
