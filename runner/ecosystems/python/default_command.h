// Builds the pytest command that is used when the user gives no test command.
#pragma once

#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::runner::python {

// Returns the Python that most likely has pytest and the project's dependencies: the project's
// virtual environment, or else the interpreter of the `pytest` on PATH.
std::string FindPython(const fs::path& root);

// Returns a command that runs pytest as a module, so that the project's root is importable. A
// relative path is made absolute, and a bare name is left for PATH lookup.
std::vector<std::string> PytestCommand(const std::string& python);

}  // namespace faultline::runner::python
