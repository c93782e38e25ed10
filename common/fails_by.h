// The values of --fails-by, and of `fails_by` in faultline.toml.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "faultline/v1/project.pb.h"

namespace faultline {

std::vector<std::string> FailsByNames();

// FAILS_BY_UNSPECIFIED if `name` is not one of FailsByNames.
v1::FailsBy ParseFailsBy(std::string_view name);

}  // namespace faultline
