#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// The files of a tree that `setup` may see.
class SetupInputs {
 public:
  // Globs start at the tree's root, `**` stands for any number of folders, and a folder stands for
  // all that it holds. Links are inputs themselves, and are never followed.
  static absl::StatusOr<SetupInputs> Find(const fs::path& tree,
                                          const std::vector<std::string>& globs);

  // Of their names, modes and content.
  absl::StatusOr<std::string> Digest() const;

  absl::Status CopyTo(const fs::path& folder) const;

 private:
  explicit SetupInputs(fs::path tree) : tree_(std::move(tree)) {}

  void Expand(const fs::path& path, fs::path::iterator part, fs::path::iterator end);

  fs::path tree_;
  std::set<fs::path> files_;
};

}  // namespace faultline::runner
