// The test tools, build steps and error messages of Rust.
#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::rust {

const Toolset& Tools();

// These are shared by the files of this folder.
extern const Tool kCargoTest, kTestBinary;
NarrowingRules MakeNarrowingRules();
MessagePatterns MakeMessagePatterns();

std::optional<Problem> FindCompilerError(std::string_view output);

// Returns the index of Cargo's subcommand.
std::size_t SubcommandIndex(const CommandLine& command);
bool IsCargoTest(const CommandLine& command);

}  // namespace faultline::runner::rust
