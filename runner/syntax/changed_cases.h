// Which test cases of a file are new or different.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/syntax/language.h"

namespace faultline::runner {

// As TestCase::names.
using CaseName = std::vector<std::string>;

// The cases of `content` that no earlier version has in the same form, in the order of the text.
// Comments and layout make no difference. Where that finds none, it is the cases that name a
// variable whose definition changed, as when a row is added to a table.
std::vector<CaseName> ChangedCases(const Language& language, std::string_view content,
                                   const std::vector<std::string>& earlier_versions);

}  // namespace faultline::runner
