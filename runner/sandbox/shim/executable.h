// Tells beforehand whether an exec will succeed. A notification comes before its call, and a
// program that makes no further observed call would leave no other sign.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "runner/sandbox/shim/path_resolver.h"

namespace faultline::shim {

struct Executable {
  bool runnable = false;
  // What the kernel opens: the file, then each interpreter.
  std::vector<ResolvedPath> files;
};

// `path` is absolute.
Executable ExamineExecutable(std::string path, pid_t thread);

}  // namespace faultline::shim
