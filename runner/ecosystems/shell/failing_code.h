// Finds the code of failing checks and of functions in shell scripts.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/messages.h"

namespace faultline::runner::shell {

// Returns the lines of the test script that may have caused the failure, nearest first, in the form
// that CodeLines returns. The functions and assignments that they use follow. If the failing check
// cannot be identified, returns the whole script.
std::vector<std::string> FailingCode(const FailureSite& failure, std::string_view script);

// Returns the code of each function that the script defines, by name, in the form that CodeLines
// returns. The code of several definitions with one name is joined.
std::map<std::string, std::string> FunctionBodies(std::string_view script);

}  // namespace faultline::runner::shell
