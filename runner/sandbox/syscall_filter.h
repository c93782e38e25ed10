// The seccomp filter that every sandbox runs under.
#pragma once

#include <string>

#include "common/status.h"

namespace faultline::runner {

// Returns the sandbox's seccomp program. It refuses the calls that escape namespaces or expose much
// of the kernel. It allows all others, since tests are arbitrary programs.
absl::StatusOr<std::string> CompileSyscallFilter();

}  // namespace faultline::runner
