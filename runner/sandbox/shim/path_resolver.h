// Finds what a path of another process leads to, as the kernel is about to.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace faultline::shim {

struct ResolvedPath {
  // Absolute, and without links or dots. For a missing file, where it would have to be.
  std::string path;
  bool exists = false;
  // The links that were followed on the way.
  std::vector<std::string> links;
};

// `path` is absolute. `thread` is the one that /proc/self stands for.
ResolvedPath ResolvePath(const std::string& path, pid_t thread, bool follow_last_link);

// Whether the kernel has the call that ResolvePath needs.
bool CanResolvePaths();

}  // namespace faultline::shim
