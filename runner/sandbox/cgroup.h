// Caps on memory and processes, by cgroups beneath this process's own.
#pragma once

#include <string_view>
#include <vector>

#include "common/files.h"
#include "runner/sandbox/locked_folder.h"
#include "runner/sandbox/spec.h"

namespace faultline::runner {

// Where the cgroups of runs are made.
struct CgroupParent {
  // Reads the contents of /proc/self/cgroup and /proc/self/mountinfo.
  static absl::StatusOr<CgroupParent> Locate(std::string_view membership,
                                             std::string_view mountinfo);

  // Locates this process's cgroup, readies it for children and sweeps it. Version 2 allows no
  // process in a parent, so this one moves into a child; others are moved only if
  // `may_move_others`.
  static absl::StatusOr<CgroupParent> SetUpForThisProcess(bool may_move_others);

  bool version2 = false;
  // The same folder in version 2.
  fs::path memory;
  fs::path pids;
};

// The cgroups of one run. Destroy it after its processes have ended.
class Cgroup {
 public:
  static absl::StatusOr<Cgroup> Create(const CgroupParent& parent, const Caps& caps);

  // A process with one thread joins by writing "0" to each of these.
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
