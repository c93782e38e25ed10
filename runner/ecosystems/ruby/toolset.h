#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::ruby {

const Toolset& Tools();

// These are shared by the files of this folder.
extern const Tool kInterpreter;
MessagePatterns MakeMessagePatterns();

// The index of the file that a `ruby` command is to run. Past the end if there is none.
std::size_t FindScript(const CommandLine& command);

}  // namespace faultline::runner::ruby
