// Predicts whether an exec will succeed. Seccomp notifies the shim (the sandbox's first process)
// only before the call, so the shim may never learn the outcome otherwise.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "runner/sandbox/shim/path_resolver.h"

namespace faultline::shim {

// The prediction for one exec.
struct Executable {
  bool runnable = false;
  // The files that the kernel opens: the program, then each interpreter.
  std::vector<ResolvedPath> files;
};

// Predicts the result of an exec of `path`, which must be absolute, by the thread with this id.
Executable ExamineExecutable(std::string path, pid_t thread);

}  // namespace faultline::shim
