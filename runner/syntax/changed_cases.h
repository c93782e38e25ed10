// Finds the test cases of a file that were added or changed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/syntax/language.h"

namespace faultline::runner {

// A case's enclosing suites and then its own name, as in TestCase::names.
using CaseName = std::vector<std::string>;

// Returns the test cases of `content` that are in none of the file's earlier versions with the same
// name and code, in source order. Comments and formatting are ignored. If there is no such case,
// returns the cases that use a variable whose definition changed, as when a row is added to a table
// of test data.
std::vector<CaseName> ChangedCases(const Language& language, std::string_view content,
                                   const std::vector<std::string>& earlier_versions);

}  // namespace faultline::runner
