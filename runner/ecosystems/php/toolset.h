#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::php {

const Toolset& Tools();

// Its parts.
extern const Tool kPhpunit;
extern const Tool kTestScript;
MessagePatterns MakeMessagePatterns();

// Whether the name is that of a PHP interpreter, with or without its version.
bool IsInterpreter(std::string_view name);

// The index of the file that a `php` command is to run. Past the end if there is none.
std::size_t FindScript(const CommandLine& command);

// Provides the files that every plugin needs.
void AddJournalFiles(Launch& launch);

}  // namespace faultline::runner::php
