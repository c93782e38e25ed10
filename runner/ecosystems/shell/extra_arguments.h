// Detects a shell test that passes a function more arguments than the function reads. The shell
// ignores the extra ones, so the test fails on an ordinary assertion and only its source shows why.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::runner::shell {

// Returns a name for each use of a positional parameter in a function: "fee $2" if the function
// `fee` reads `$2`. Returns none if the file is not a shell script.
std::vector<std::string> ParameterNames(const fs::path& path, std::string_view content);

// Returns a positional parameter, such as "fee $2", that `test_code` passes to a function that does
// not read it. `test_code` has the test's lines that may have caused the failure, and `scripts` are
// the contents of the scripts that define the functions. Such a test uses a parameter that does not
// exist yet. Returns nullopt if the function may instead be ignoring an existing parameter, which
// is an ordinary bug.
std::optional<std::string> FindUnreadParameter(const std::vector<std::string>& test_code,
                                               const std::vector<std::string>& scripts);

}  // namespace faultline::runner::shell
