// Caps a run's memory and processes with cgroups beneath this process's own.
#pragma once

#include <string_view>
#include <vector>

#include "common/files.h"
#include "runner/sandbox/locked_folder.h"
#include "runner/sandbox/spec.h"

namespace faultline::runner {

// The cgroup folders in which the cgroups of runs are created.
struct CgroupParent {
  // Finds this process's cgroup from the contents of /proc/self/cgroup and /proc/self/mountinfo.
  static absl::StatusOr<CgroupParent> Locate(std::string_view membership,
                                             std::string_view mountinfo);

  // Finds this process's cgroup, prepares it for child cgroups, and removes those that dead runners
  // left. In cgroup v2, a cgroup that gives controllers to children may not hold processes itself,
  // so this process moves into a child cgroup. Other processes in the cgroup are moved too, but
  // only if `may_move_others` is true.
  static absl::StatusOr<CgroupParent> SetUpForThisProcess(bool may_move_others);

  bool version2 = false;
  // In v2, `memory` and `pids` are the same folder.
  fs::path memory;
  fs::path pids;
};

// The cgroups of one run. Destroy it after its processes have ended.
class Cgroup {
 public:
  static absl::StatusOr<Cgroup> Create(const CgroupParent& parent, const Caps& caps);

  // Returns the files to which a single-threaded process writes "0" to join the cgroups.
  const std::vector<Fd>& join_fds() const { return join_fds_; }

  bool RanOutOfMemory() const;
  bool RanOutOfProcesses() const;

 private:
  explicit Cgroup(bool version2) : version2_(version2) {}

  absl::Status Add(const fs::path& parent);
  const fs::path& memory() const { return folders_.front().path(); }
  const fs::path& pids() const { return folders_.back().path(); }

  bool version2_;
  std::vector<LockedFolder> folders_;
  std::vector<Fd> join_fds_;
};

}  // namespace faultline::runner
