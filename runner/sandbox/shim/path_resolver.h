// Resolves a path that another process has passed to a system call, in the same way as the kernel
// will when the call continues.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace faultline::shim {

// The result of ResolvePath.
struct ResolvedPath {
  // The absolute path, without symlinks or dots. For a missing file, it is where the file would be.
  std::string path;
  bool exists = false;
  // The symlinks that were followed on the way.
  std::vector<std::string> links;
};

// `path` must be absolute. `thread` is the thread that made the call, so /proc/self means
// /proc/<thread>.
ResolvedPath ResolvePath(const std::string& path, pid_t thread, bool follow_last_link);

// Returns whether the kernel has openat2, which ResolvePath needs.
bool CanResolvePaths();

}  // namespace faultline::shim
