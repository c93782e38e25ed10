#pragma once

#include <string>
#include <string_view>

#include "common/files.h"

namespace faultline::runner {

// How to mend a host on which the sandbox failed with this message. `sysctl` is /proc/sys.
std::string HostAdvice(std::string_view failure, const fs::path& sysctl = "/proc/sys");

}  // namespace faultline::runner
