// Names for the values of v1::FailsBy, which says what else counts as a test failing, such as a
// crash or a timeout.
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
