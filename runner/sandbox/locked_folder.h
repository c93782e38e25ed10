// Temporary folders that are cleaned up even after a crash.
#pragma once

#include <utility>

#include "common/files.h"

namespace faultline::runner {

// A uniquely named folder or cgroup that is locked while this object exists, and removed with it.
// If the process is killed, a later RemoveAbandoned removes it. Several processes may share a
// parent folder.
class LockedFolder {
 public:
  using Remover = absl::Status (*)(const fs::path&);

  static absl::StatusOr<LockedFolder> Create(const fs::path& parent, Remover remove);

  // Removes the folders that Create made in `parent` and that are no longer locked.
  static void RemoveAbandoned(const fs::path& parent, Remover remove);

  LockedFolder(LockedFolder&&) = default;
  LockedFolder& operator=(LockedFolder&&) = delete;
  ~LockedFolder();

  const fs::path& path() const { return path_; }

 private:
  LockedFolder(fs::path path, Fd lock, Remover remove)
      : path_(std::move(path)), lock_(std::move(lock)), remove_(remove) {}

  fs::path path_;
  // The descriptor of the folder, which holds the lock.
  Fd lock_;
  Remover remove_;
};

}  // namespace faultline::runner
