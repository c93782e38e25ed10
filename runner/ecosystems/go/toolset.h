#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::go {

const Toolset& Tools();

// Its parts.
extern const Tool kGoTest;
NarrowingRules MakeNarrowingRules();
MessagePatterns MakeMessagePatterns();

// What the runtime says as it gives up for want of memory.
inline constexpr const char* kOutOfMemory = "fatal error: (?:runtime: )?out of memory";

// The first error of the compiler or of `go vet`.
std::optional<Problem> FindCompilerError(std::string_view output);

// Such as "test". Empty unless the program is `go`.
std::string_view Subcommand(const CommandLine& command);

}  // namespace faultline::runner::go
