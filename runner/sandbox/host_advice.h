// Explains how to fix a host on which the sandbox does not work.
#pragma once

#include <string>
#include <string_view>

#include "common/files.h"

namespace faultline::runner {

// Returns advice on how to fix a host on which bubblewrap failed with this message. `sysctl` is the
// path of /proc/sys.
std::string HostAdvice(std::string_view failure, const fs::path& sysctl = "/proc/sys");

}  // namespace faultline::runner
