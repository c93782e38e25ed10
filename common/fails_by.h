// Names for the values of v1::FailsBy. Normally only a failing test case counts as a failure. With
// FailsBy, a user declares that another ending, such as a crash or a timeout, counts too.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "faultline/v1/project.pb.h"

namespace faultline {

// Returns the values that --fails-by, and `fails_by` in faultline.toml, accept.
std::vector<std::string> FailsByNames();

// Returns FAILS_BY_UNSPECIFIED if `name` is not in FailsByNames().
v1::FailsBy ParseFailsBy(std::string_view name);

}  // namespace faultline
