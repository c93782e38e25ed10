// The test tools, build steps and error messages of Go.
#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::go {

const Toolset& Tools();

// These are shared by the files of this folder.
extern const Tool kGoTest;
NarrowingRules MakeNarrowingRules();
MessagePatterns MakeMessagePatterns();

// Matches the runtime's out-of-memory message.
inline constexpr const char* kOutOfMemory = "fatal error: (?:runtime: )?out of memory";

// Returns the first error of the compiler or of `go vet`.
std::optional<Problem> FindCompilerError(std::string_view output);

// Returns the subcommand, such as "test", or an empty string if the program is not `go`.
std::string_view Subcommand(const CommandLine& command);

}  // namespace faultline::runner::go
