#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::python {

const Toolset& Tools();

// Its parts.
extern const Tool kInterpreter;
MessagePatterns MakeMessagePatterns();
NarrowingRules MakeNarrowingRules();

// Whether the name is that of a Python interpreter, with or without its version.
bool IsInterpreter(std::string_view name);

}  // namespace faultline::runner::python
