// Operations on folders whose content is untrusted. No function here follows a symlink.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>

#include "common/files.h"

namespace faultline::runner {

// Calls `visit` for `path` and for everything readable beneath it.
void VisitTree(const fs::path& path, const std::function<void(const struct stat&)>& visit);

uint64_t DiskUsage(const fs::path& path);

// Copies files, folders and symlinks with their modes and times. Folders merge with those at `to`,
// and any other existing entry is replaced. A whiteout (overlayfs's deletion marker) removes the
// entry at `to`.
absl::Status CopyOver(const fs::path& from, const fs::path& to);

// Makes each component of `relative` a real folder beneath `root`, and replaces any other entry
// there.
absl::Status ForceFolders(const fs::path& root, const fs::path& relative);

}  // namespace faultline::runner
