#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/messages.h"

namespace faultline::runner::shell {

// The lines of the test script that may have led to the failure, as CodeLines gives them, and the
// nearest to it first. The functions and assignments that they use follow. Where the failing check
// cannot be told, that is the whole script.
std::vector<std::string> FailingCode(const FailureSite& failure, std::string_view script);

}  // namespace faultline::runner::shell
