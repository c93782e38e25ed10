// Mounts the packages outside the working copy that a project depends on by path.
#pragma once

#include <set>
#include <string>
#include <vector>
#include "runner/execution/host_mounts.h"
#include "runner/execution/working_copy.h"

namespace faultline::runner {

// Adds the packages in `folders`, and their own path dependencies, to `host_mounts`. Hides their
// version control folders and credentials. Skips any other copy of the project, since it may
// contain the fix: a package named in `own_packages`, or another checkout of the repository.
void MountOutsidePackages(const WorkingCopy& copy, const std::set<std::string>& own_packages,
                          std::vector<fs::path> folders, HostMounts& host_mounts);

}  // namespace faultline::runner
