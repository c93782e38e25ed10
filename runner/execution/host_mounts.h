#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/files.h"
#include "runner/sandbox/mounts.h"

namespace faultline::runner {

// The parts of the host that a sandbox may read, each at its own path. It is told of programs, and
// works out what they need: the links that lead to them, their interpreters and their libraries.
// It never shows a home folder or anything else that holds a user's other files. Paths that do not
// exist are passed over.
class HostMounts {
 public:
  // Nothing of `working_copy` is shown, since a tree takes its place, and nothing of `cache`.
  HostMounts(const fs::path& home, fs::path working_copy, const fs::path& cache);

  // Shows a file or a whole folder.
  void Add(const fs::path& path);

  void AddProgram(const fs::path& path);
  void AddPathEntry(const fs::path& folder);

  // Shows the installation that an environment was made from.
  void AddBaseOf(const fs::path& prefix);

  // Shows a package's folder, but for these files and folders in it.
  void AddPackage(const fs::path& folder, const std::vector<fs::path>& hidden);

  // Whether the folder may be shown, and is not yet. The path must have no link in it.
  bool CanAdd(const fs::path& real) const { return !IsVisible(real) && !IsTooBroad(real); }

  // The path must have no link in it.
  bool IsVisible(const fs::path& real) const;

  // Files that are known to hold credentials come out empty.
  std::vector<Mount> Mounts() const;

 private:
  // The real path, with the links on the way noted. Empty if there is none.
  fs::path ResolveAndRecordLinks(const fs::path& path);
  bool IsTooBroad(const fs::path& real) const;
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

// The files under an installation's prefix that a run must not see, such as a package registry's
// credentials, and what it sees in their place.
std::map<fs::path, std::string> ReplacedFiles(const fs::path& prefix);

}  // namespace faultline::runner
