// What an embedded run takes from the user's working copy without being asked.
#pragma once

#include <map>
#include <string>
#include <vector>
#include "common/process.h"
#include "runner/execution/dependency_search.h"
#include "runner/execution/host_mounts.h"
#include "runner/execution/mount_layout.h"

namespace faultline::runner {

// Empty by default, as a shared runner's are. Thread-safe.
class WorkingCopyDependencies {
 public:
  // Searches the working copy, and adds to `exposure` what its dependencies need of the host.
  // Nothing within `cache` is taken.
  static absl::StatusOr<WorkingCopyDependencies> Find(const fs::path& working_copy,
                                                      const fs::path& cache,
                                                      const Environment& host_env,
                                                      HostMounts& host_mounts);

  // Adds the dependency folders alone, for a step that has no tree.
  void AddFolders(MountLayout& layout) const;

  // Adds all that suits the checkout, which the layout must have. Returns a script that must run at
  // the tree's root before the project's build, or an empty one.
  std::string AddFor(const Checkout& checkout, MountLayout& layout) const;

  // Hides what was built from the project's own packages in a cache that the layout has.
  void HideLocalBuilds(const PackageCache& cache, MountLayout& layout) const;

 private:
  bool MatchesCheckout(const Checkout& checkout,
                       const std::vector<fs::path>& required_unchanged_files) const;
  bool AddFolder(const LocalDependencies::Folder& folder, MountLayout& layout) const;
  void ReplaceCopies(const LocalDependencies::Folder& folder, const Checkout& checkout,
                     MountLayout& layout) const;

  fs::path root_;
  LocalDependencies found_;
  // Where the dependency folders that are links out of the working copy lead.
  std::map<fs::path, fs::path> link_targets_;
};

}  // namespace faultline::runner
