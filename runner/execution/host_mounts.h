// Decides which parts of the host a sandbox may read.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/files.h"
#include "runner/sandbox/mounts.h"

namespace faultline::runner {

// Collects the host paths that a sandbox may read, each mounted at its own path. For each added
// program, it also adds the symlinks that lead to it, its interpreter and its libraries. It never
// mounts a home folder or another folder that holds a user's unrelated files. Paths that do not
// exist are ignored.
class HostMounts {
 public:
  // Nothing within `working_copy` is mounted, since the sandbox has the checkout under test at that
  // path. Nothing within `cache`, the runner's cache folder, is mounted either.
  HostMounts(const fs::path& home, fs::path working_copy, const fs::path& cache);

  // Adds a file or a whole folder.
  void Add(const fs::path& path);

  void AddProgram(const fs::path& path);
  // Adds the programs of a folder that is on PATH.
  void AddPathEntry(const fs::path& folder);

  // Adds the installation that the virtual environment at `prefix` was made from.
  void AddBaseOf(const fs::path& prefix);

  // Adds a package's folder, except for the `hidden` files and folders in it.
  void AddPackage(const fs::path& folder, const std::vector<fs::path>& hidden);

  // Returns whether the path may be mounted and is not visible yet. `real` must contain no symlink.
  bool CanAdd(const fs::path& real) const { return !IsVisible(real) && !IsTooBroad(real); }

  // Returns whether a sandbox would see the path. `real` must contain no symlink.
  bool IsVisible(const fs::path& real) const;

  // Returns the mounts. Files that are known to hold credentials are covered by harmless
  // replacements.
  std::vector<Mount> Mounts() const;

 private:
  // Returns the real path, or an empty path if there is none. Records each symlink on the way.
  fs::path ResolveAndRecordLinks(const fs::path& path);
  // Returns true for a path that must never be mounted, such as one that contains the home folder.
  bool IsTooBroad(const fs::path& real) const;
  // Adds a folder of programs, such as PREFIX/bin, and the parts of PREFIX that they need.
  void AddInstallation(const fs::path& programs);
  void AddProgramsIn(const fs::path& folder);

  fs::path home_;
  fs::path working_copy_;
  fs::path cache_;
  std::set<fs::path> visible_;
  std::map<fs::path, fs::path> links_;
  std::set<fs::path> installations_;
  std::set<fs::path> programs_;
  std::set<fs::path> hidden_;
};

// Returns the files under an installation's prefix that a run must not read, such as a package
// registry's credentials, each with its replacement content.
std::map<fs::path, std::string> ReplacedFiles(const fs::path& prefix);

}  // namespace faultline::runner
