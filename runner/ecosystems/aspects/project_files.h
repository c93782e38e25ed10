#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// An index of a project's files, used to detect the kind of project. Paths are relative to the
// project's root.
class ProjectFiles {
 public:
  // Lists the files under `root`, descending only into folders that `is_own_folder` accepts.
  ProjectFiles(fs::path root, bool (*is_own_folder)(const fs::path&));

  bool Has(const fs::path& path) const { return Exists(root_ / path); }

  // Returns the file's content, or an empty string if the file is missing or is not text.
  std::string Text(const fs::path& path) const;

  // Returns the files whose whole path matches the regular expression, shallowest first. In a very
  // large tree, the deepest files are not indexed.
  std::vector<std::string> FindMatching(const std::string& pattern) const;

  // Returns true if a file whose path matches `pattern` contains `text`. Reads at most 200 files.
  bool AnyFileContains(const std::string& pattern, std::string_view text) const;

 private:
  fs::path root_;
  std::vector<std::string> files_;
};

}  // namespace faultline::runner
