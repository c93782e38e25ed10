#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// A look at a project's files. Paths are relative to its root.
class ProjectFiles {
 public:
  // It looks only into the folders that `is_own_folder` accepts.
  ProjectFiles(fs::path root, bool (*is_own_folder)(const fs::path&));

  bool Has(const fs::path& path) const { return Exists(root_ / path); }

  // Empty if the file is missing, or is not text.
  std::string Text(const fs::path& path) const;

  // The files whose whole path matches the regular expression, shallowest first. The depths of a
  // very large tree are left out.
  std::vector<std::string> FindMatching(const std::string& pattern) const;

  // Whether one of the first few matching files holds the text.
  bool AnyFileContains(const std::string& pattern, std::string_view text) const;

 private:
  fs::path root_;
  std::vector<std::string> files_;
};

}  // namespace faultline::runner
