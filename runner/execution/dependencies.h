// Mounts the installed dependencies of the user's working copy, such as .venv, when the runner is
// embedded in the CLI.
#pragma once

#include <map>
#include <string>
#include <vector>
#include "common/process.h"
#include "runner/execution/dependency_search.h"
#include "runner/execution/host_mounts.h"
#include "runner/execution/mount_layout.h"

namespace faultline::runner {

// The dependencies found in a working copy. A default-constructed object has none, which suits a
// shared runner. Thread-safe.
class WorkingCopyDependencies {
 public:
  // Searches the working copy, and adds to `host_mounts` the host paths that the dependencies need.
  // Skips everything within `cache`, the runner's cache folder.
  static absl::StatusOr<WorkingCopyDependencies> Find(const fs::path& working_copy,
                                                      const fs::path& cache,
                                                      const Environment& host_env,
                                                      HostMounts& host_mounts);

  // Adds only the dependency folders, for a sandbox in which the project's files are not mounted.
  void AddFolders(MountLayout& layout) const;

  // Adds all dependencies that are valid for the checkout, which must already be in the layout.
  // Returns a script to run at the tree's root before the project's build, or an empty string.
  std::string AddFor(const Checkout& checkout, MountLayout& layout) const;

  // A package cache on the host may hold packages that the user built from this project. Hides
  // those in the layout, so that a run cannot use them in place of the code under test.
  void HideLocalBuilds(const PackageCache& cache, MountLayout& layout) const;

 private:
  bool MatchesCheckout(const Checkout& checkout,
                       const std::vector<fs::path>& required_unchanged_files) const;
  bool AddFolder(const LocalDependencies::Folder& folder, MountLayout& layout) const;
  void ReplaceCopies(const LocalDependencies::Folder& folder, const Checkout& checkout,
                     MountLayout& layout) const;

  fs::path root_;
  LocalDependencies found_;
  // Maps each dependency folder that is a symlink out of the working copy to its target.
  std::map<fs::path, fs::path> link_targets_;
};

}  // namespace faultline::runner
