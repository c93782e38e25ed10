#pragma once

#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::runner::python {

// The Python of this machine that is likeliest to have pytest and the project's dependencies: the
// project's virtual environment, or else the one that the `pytest` on PATH uses.
std::string FindPython(const fs::path& root);

// Runs pytest as a module, so that the project's root is importable. A relative path is made
// absolute, and a bare name is left to PATH.
std::vector<std::string> PytestCommand(const std::string& python);

}  // namespace faultline::runner::python
