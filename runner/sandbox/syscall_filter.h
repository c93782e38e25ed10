#pragma once

#include <string>

#include "common/status.h"

namespace faultline::runner {

// The sandbox's seccomp program. It refuses the calls that reach past namespaces or that open up
// much of the kernel, and allows the rest: tests are arbitrary programs.
absl::StatusOr<std::string> CompileSyscallFilter();

}  // namespace faultline::runner
