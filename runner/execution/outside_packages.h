// Packages that a project depends on by path, and that lie outside its working copy.
#pragma once

#include <set>
#include <string>
#include <vector>
#include "runner/execution/host_mounts.h"
#include "runner/execution/working_copy.h"

namespace faultline::runner {

// Shows these folders, and those that they depend on by path, without their history or credentials.
// Passes over any that is another copy of the project, which may have the fix: one that is named as
// one of `own_packages`, or is another checkout of the repository.
void MountOutsidePackages(const WorkingCopy& copy, const std::set<std::string>& own_packages,
                          std::vector<fs::path> folders, HostMounts& host_mounts);

}  // namespace faultline::runner
