#pragma once

#include <utility>

#include "common/files.h"

namespace faultline::runner {

// A folder or a cgroup that is removed with this object or, if its process is killed first, by a
// later sweep. Several processes may share a parent.
class ClaimedFolder {
 public:
  using Remover = absl::Status (*)(const fs::path&);

  static absl::StatusOr<ClaimedFolder> Create(const fs::path& parent, Remover remove);

  // Removes the claimed folders in `parent` whose owners are gone, and nothing else.
  static void Sweep(const fs::path& parent, Remover remove);

  ClaimedFolder(ClaimedFolder&&) = default;
  ClaimedFolder& operator=(ClaimedFolder&&) = delete;
  ~ClaimedFolder();

  const fs::path& path() const { return path_; }

 private:
  ClaimedFolder(fs::path path, Fd claim, Remover remove)
      : path_(std::move(path)), claim_(std::move(claim)), remove_(remove) {}

  fs::path path_;
  // The folder itself, locked.
  Fd claim_;
  Remover remove_;
};

}  // namespace faultline::runner
