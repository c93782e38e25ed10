#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::testing {

// File contents by path. A nullopt content deletes the file.
using Files = std::map<std::string, std::optional<std::string>>;

void WriteFiles(const fs::path& folder, const Files& files);

// Runs the real git in a folder, and returns its trimmed output. Throws if git fails.
std::string GitIn(const fs::path& folder, const std::vector<std::string>& arguments);

// A temporary git repository on the branch `main`.
class GitRepo {
 public:
  GitRepo();

  const fs::path& path() const { return path_; }

  // Returns a folder beside the repository for the test's other files.
  const fs::path& scratch() const { return scratch_.path(); }

  std::string Git(const std::vector<std::string>& arguments) const {
    return GitIn(path_, arguments);
  }
  void Write(const Files& files) const { WriteFiles(path_, files); }

  // Writes the files, commits everything, and returns the commit's id.
  std::string Commit(const Files& files, const std::string& message = "Change") const;

 private:
  TempFolder scratch_;
  fs::path path_;
};

}  // namespace faultline::testing
