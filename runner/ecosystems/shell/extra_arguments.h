// Detects a shell test that passes a function more arguments than the function reads. The shell
// ignores them, so the test fails on a check and only its source shows why.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::runner::shell {

// Returns a name such as "fee $2" for each use of a positional parameter in a function. Returns
// none if the file is not a shell script.
std::vector<std::string> ParameterNames(const fs::path& path, std::string_view content);

// Returns a positional parameter, such as "fee $2", that `test_code` passes to a function that does
// not read it. `test_code` is as FailingCode returns it, and `scripts` are the contents of the
// scripts that define the functions. Returns nullopt if not reading the parameter may be an
// ordinary bug.
std::optional<std::string> FindUnreadParameter(const std::vector<std::string>& test_code,
                                               const std::vector<std::string>& scripts);

}  // namespace faultline::runner::shell
