// Predicts whether an exec will succeed. The shim is notified only before the call, and a program
// that makes no further observed call gives no other evidence.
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

// `path` must be absolute.
Executable ExamineExecutable(std::string path, pid_t thread);

}  // namespace faultline::shim
