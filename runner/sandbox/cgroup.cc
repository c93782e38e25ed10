#include "runner/sandbox/cgroup.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string>

#include "common/text.h"

namespace faultline::runner {
namespace {

// In cgroup v2, the parent's processes move into a child cgroup with this name.
constexpr std::string_view kRunnerLeaf = "faultline-runner";

bool ListContains(std::string_view list, char separator, std::string_view item) {
  return std::ranges::count(Split(list, separator), item) > 0;
}

absl::Status RemoveCgroup(const fs::path& path) {
  return rmdir(path.c_str()) == 0 ? absl::OkStatus() : SystemError("remove " + path.string());
}

absl::Status Set(const fs::path& file, std::string_view value) {
  ASSIGN_OR_RETURN(const Fd fd, Open(file, O_WRONLY));
  return WithContext(WriteAll(fd, value), file.string());
}

// Returns whether a file of "name count" lines has a count above zero for this name.
bool HasEventCount(const fs::path& file, std::string_view name) {
  const std::string text = ReadFile(file).value_or("");
  return std::ranges::any_of(Lines(text), [&](std::string_view line) {
    const std::vector<std::string_view> words = Split(line, ' ');
    return words.size() == 2 && words[0] == name && words[1] != "0";
  });
}

// Returns the folder of this process's cgroup for a v1 controller, or for v2 if `controller` is
// empty.
std::optional<fs::path> OwnFolder(std::string_view membership, std::string_view mountinfo,
                                  std::string_view controller) {
  fs::path own;
  for (const std::string_view line : Lines(membership)) {
    const std::vector<std::string_view> fields = Split(line, ':');
    if (fields.size() >= 3 && ListContains(fields[1], ',', controller)) {
      own = line.substr(fields[0].size() + fields[1].size() + 2);
    }
  }
  for (const std::string_view line : Lines(mountinfo)) {
    // A line is: ID PARENT DEVICE ROOT MOUNT-POINT ... - TYPE SOURCE OPTIONS
    const std::vector<std::string_view> fields = Split(line, ' ');
    if (fields.size() < 10 || !IsWithin(own, fields[3])) continue;
    const std::string_view type = fields[fields.size() - 3];
    if (controller.empty() ? type == "cgroup2"
                           : type == "cgroup" && ListContains(fields.back(), ',', controller)) {
      const fs::path below = own.lexically_relative(fields[3]);
      return below == "." ? fs::path(fields[4]) : fields[4] / below;
    }
  }
  return std::nullopt;
}

absl::Status DelegateControllers(const fs::path& parent, bool may_move_others) {
  ASSIGN_OR_RETURN(const std::string offered, ReadFile(parent / "cgroup.controllers"));
  if (!ListContains(Trim(offered), ' ', "memory") || !ListContains(Trim(offered), ' ', "pids")) {
    return Fault("{} lacks the memory or the pids controller", parent.string());
  }
  const auto delegate = [&] { return Set(parent / "cgroup.subtree_control", "+memory +pids"); };
  if (delegate().ok()) return absl::OkStatus();

  ASSIGN_OR_RETURN(const std::string members, ReadFile(parent / "cgroup.procs"));
  if (Lines(members).size() > 1 && !may_move_others) {
    return Fault("other processes share {}", parent.string());
  }
  RETURN_IF_ERROR(MakeFolders(parent / kRunnerLeaf));
  for (const std::string_view pid : Lines(members)) {
    // Errors are ignored. A process may just have ended, and any other failure makes delegate()
    // fail.
    Set(parent / kRunnerLeaf / "cgroup.procs", pid).IgnoreError();
  }
  return delegate();
}

}  // namespace

absl::StatusOr<CgroupParent> CgroupParent::Locate(std::string_view membership,
                                                  std::string_view mountinfo) {
  const std::optional<fs::path> memory = OwnFolder(membership, mountinfo, "memory");
  const std::optional<fs::path> pids = OwnFolder(membership, mountinfo, "pids");
  if (memory && pids) return CgroupParent{.version2 = false, .memory = *memory, .pids = *pids};

  std::optional<fs::path> unified = OwnFolder(membership, mountinfo, "");
  if (!unified) return Fault("no cgroup file system is mounted");
  // An earlier call may have moved this process into the child cgroup already.
  if (unified->filename() == kRunnerLeaf) unified = unified->parent_path();
  return CgroupParent{.version2 = true, .memory = *unified, .pids = *unified};
}

absl::StatusOr<CgroupParent> CgroupParent::SetUpForThisProcess(bool may_move_others) {
  ASSIGN_OR_RETURN(const std::string membership, ReadFile("/proc/self/cgroup"));
  ASSIGN_OR_RETURN(const std::string mountinfo, ReadFile("/proc/self/mountinfo"));
  ASSIGN_OR_RETURN(CgroupParent parent, Locate(membership, mountinfo));
  if (parent.version2) RETURN_IF_ERROR(DelegateControllers(parent.memory, may_move_others));
  // Create a cgroup and discard it, to find out now whether this host allows that.
  RETURN_IF_ERROR(Cgroup::Create(parent, Caps()).status());

  LockedFolder::RemoveAbandoned(parent.memory, RemoveCgroup);
  LockedFolder::RemoveAbandoned(parent.pids, RemoveCgroup);
  return parent;
}

absl::StatusOr<Cgroup> Cgroup::Create(const CgroupParent& parent, const Caps& caps) {
  Cgroup cgroup(parent.version2);
  RETURN_IF_ERROR(cgroup.Add(parent.memory));
  if (parent.pids != parent.memory) RETURN_IF_ERROR(cgroup.Add(parent.pids));

  const std::string bytes = std::to_string(caps.memory_bytes);
  const bool version2 = parent.version2;
  RETURN_IF_ERROR(
      Set(cgroup.memory() / (version2 ? "memory.max" : "memory.limit_in_bytes"), bytes));
  // Allow no swap. The v2 file limits swap alone, and the v1 file limits memory plus swap.
  const fs::path swap =
      cgroup.memory() / (version2 ? "memory.swap.max" : "memory.memsw.limit_in_bytes");
  if (Exists(swap)) RETURN_IF_ERROR(Set(swap, version2 ? "0" : bytes));
  RETURN_IF_ERROR(Set(cgroup.pids() / "pids.max", std::to_string(caps.processes)));
  return cgroup;
}

absl::Status Cgroup::Add(const fs::path& parent) {
  ASSIGN_OR_RETURN(LockedFolder folder, LockedFolder::Create(parent, RemoveCgroup));
  // In v1, moving a single thread through `tasks` avoids a global kernel lock that takes
  // milliseconds.
  ASSIGN_OR_RETURN(Fd join_fd,
                   Open(folder.path() / (version2_ ? "cgroup.procs" : "tasks"), O_WRONLY));
  folders_.push_back(std::move(folder));
  join_fds_.push_back(std::move(join_fd));
  return absl::OkStatus();
}

bool Cgroup::RanOutOfMemory() const {
  return HasEventCount(memory() / (version2_ ? "memory.events" : "memory.oom_control"), "oom_kill");
}

bool Cgroup::RanOutOfProcesses() const {
  return HasEventCount(pids() / "pids.events", "max");
}

}  // namespace faultline::runner
