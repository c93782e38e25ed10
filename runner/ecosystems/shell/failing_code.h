// Finds the code of failing checks and of functions in shell scripts.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/messages.h"

namespace faultline::runner::shell {

// Returns the lines of the test script that may have caused the failure. The command that failed is
// first, then the lines that led up to it in reverse order, and then the functions and assignments
// that those lines use. If the failed command cannot be identified, returns the whole script.
// CodeLines has removed comments, and quoted text in which `$name` is not a variable.
std::vector<std::string> FailingCode(const FailureSite& failure, std::string_view script);

// Returns the code of each function that the script defines, by name, stripped by CodeLines in the
// same way. The code of several definitions with one name is joined.
std::map<std::string, std::string> FunctionBodies(std::string_view script);

}  // namespace faultline::runner::shell
