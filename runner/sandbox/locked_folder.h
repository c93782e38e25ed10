#pragma once

#include <utility>

#include "common/files.h"

namespace faultline::runner {

// A folder or a cgroup that is removed with this object or, if its process is killed first, by a
// later sweep. Several processes may share a parent.
class LockedFolder {
 public:
  using Remover = absl::Status (*)(const fs::path&);

  static absl::StatusOr<LockedFolder> Create(const fs::path& parent, Remover remove);

  // Removes the claimed folders in `parent` whose owners are gone, and nothing else.
  static void RemoveAbandoned(const fs::path& parent, Remover remove);

  LockedFolder(LockedFolder&&) = default;
  LockedFolder& operator=(LockedFolder&&) = delete;
  ~LockedFolder();

  const fs::path& path() const { return path_; }

 private:
  LockedFolder(fs::path path, Fd lock, Remover remove)
      : path_(std::move(path)), lock_(std::move(lock)), remove_(remove) {}

  fs::path path_;
  // The folder itself, locked.
  Fd lock_;
  Remover remove_;
};

}  // namespace faultline::runner
