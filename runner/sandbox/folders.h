// Work on folders whose content is not trusted. Nothing here follows a link.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>

#include "common/files.h"

namespace faultline::runner {

// Visits `path` and all that can be read beneath it.
void VisitTree(const fs::path& path, const std::function<void(const struct stat&)>& visit);

uint64_t DiskUsage(const fs::path& path);

// Copies files, folders and links with their modes and times. Folders merge with those at `to`, and
// anything else that is in the way is replaced. A whiteout only removes.
absl::Status CopyOver(const fs::path& from, const fs::path& to);

// Makes each part of `relative` a real folder beneath `root`, replacing whatever else is there.
absl::Status ForceFolders(const fs::path& root, const fs::path& relative);

}  // namespace faultline::runner
