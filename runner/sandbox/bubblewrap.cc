#include "runner/sandbox/bubblewrap.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "absl/strings/cord.h"
#include "common/embedded_file.h"
#include "runner/sandbox/folders.h"
#include "runner/sandbox/shim/protocol.h"
#include "runner/sandbox/syscall_filter.h"
#include "runner/sandbox/watchdog.h"

extern "C" const faultline::EmbeddedFile kShimProgram;

namespace faultline::runner {
namespace {

// The user id inside every sandbox. It is fixed so that tests behave the same on every runner.
constexpr std::string_view kUserId = "1000";
constexpr std::string_view kName = "faultline";

constexpr const char* kNotStartedPayload = "faultline.runner/bubblewrap-not-started";

// Returns a sealed file in memory with this content, positioned at its start.
absl::StatusOr<Fd> MemoryFile(std::string_view content) {
  Fd fd(memfd_create("faultline-shim", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!fd.valid()) return SystemError("create a file in memory");
  RETURN_IF_ERROR(WriteAll(fd, content));
  if (fcntl(fd.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) != 0 ||
      lseek(fd.get(), 0, SEEK_SET) != 0) {
    return SystemError("seal a file in memory");
  }
  return fd;
}

// Builds bubblewrap's arguments, and the table of descriptors that they refer to.
class CommandLine {
 public:
  void Add(std::initializer_list<std::string_view> words) {
    process_.argv.insert(process_.argv.end(), words.begin(), words.end());
  }

  // PassBorrowed and PassOwned return the descriptor's number in the child.
  int PassBorrowed(const Fd& fd) {
    process_.fds[next_fd_] = fd.get();
    return next_fd_++;
  }
  int PassOwned(Fd fd) { return PassBorrowed(owned_fds_.emplace_back(std::move(fd))); }

  void PassOwnedAs(int number, Fd fd) {
    process_.fds[number] = owned_fds_.emplace_back(std::move(fd)).get();
  }

  const ProcessSpec& process() const { return process_; }

 private:
  ProcessSpec process_ = {.directory = "/"};
  std::vector<Fd> owned_fds_;
  int next_fd_ = shim::kPlanFd + 1;
};

std::vector<Mount> StandardMounts() {
  return {
      Mount::EmptyFolder("/tmp"),
      Mount::EmptyFolder("/var/tmp"),
      Mount::EmptyFolder("/dev/shm"),
      Mount::File(fmt::format("{0}:x:{1}:{1}::{2}:/bin/sh\n"
                              "root:x:0:0::/root:/bin/sh\n"
                              "nobody:x:65534:65534::/nonexistent:/bin/false\n",
                              kName, kUserId, kHomeInside),
                  "/etc/passwd"),
      Mount::File(fmt::format("{}:x:{}:\nroot:x:0:\nnogroup:x:65534:\n", kName, kUserId),
                  "/etc/group"),
      Mount::File(fmt::format("127.0.0.1 localhost {}\n::1 ip6-localhost\n", kName), "/etc/hosts"),
      Mount::File("passwd: files\ngroup: files\nhosts: files dns\n", "/etc/nsswitch.conf"),
      Mount::File(fmt::format("[user]\nname = Faultline\nemail = {}@localhost\n", kName),
                  "/etc/gitconfig"),
  };
}

// Opens a small file that is not executable, and otherwise returns an invalid descriptor. Copying
// such a file into the sandbox is faster than mounting it.
Fd OpenIfSmallData(const fs::path& path) {
  constexpr off_t kMaxCopiedBytes = 256 << 10;
  struct stat status{};
  const bool small_data = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
                          (status.st_mode & S_IXUSR) == 0 && status.st_size <= kMaxCopiedBytes;
  return small_data ? Open(path, O_RDONLY).value_or(Fd()) : Fd();
}

absl::Status AddLayered(const Mount& mount, const fs::path& work, bool overlays,
                        CommandLine& command) {
  RETURN_IF_ERROR(MakeFolders(mount.outside));
  if (!overlays || mount.layers.empty()) {
    for (const fs::path& layer : mount.layers) RETURN_IF_ERROR(CopyOver(layer, mount.outside));
    command.Add({"--bind", mount.outside.native(), mount.inside.native()});
    return absl::OkStatus();
  }
  for (const fs::path& layer : mount.layers) command.Add({"--overlay-src", layer.native()});
  command.Add({"--overlay", mount.outside.native(), work.native(), mount.inside.native()});
  return MakeFolders(work);
}

// Adds the arguments for one mount. `parent_mount` is the nearest mount that contains it, or null.
// `private_folder` is a path in the scratch folder that only this mount uses. A Mount's `inside` is
// its path in the sandbox, and its `outside` is a path on the host.
absl::Status AddMount(const Mount& mount, const Mount* parent_mount, const fs::path& private_folder,
                      bool overlays, CommandLine& command) {
  // bubblewrap follows symlinks on the way to a mount point, and the parent mount's layers (the
  // lower folders of an overlay) may hold untrusted ones. Creating the path as real folders in the
  // overlay's writable top folder hides any such symlink.
  if (parent_mount != nullptr && parent_mount->kind == Mount::Kind::kLayered) {
    const fs::path point = mount.inside.lexically_relative(parent_mount->inside);
    RETURN_IF_ERROR(ForceFolders(parent_mount->outside, point));
    if (mount.kind == Mount::Kind::kFile) {
      RETURN_IF_ERROR(RemoveTree(parent_mount->outside / point));
      return WriteFile(parent_mount->outside / point, mount.content, 0444);
    }
  }

  const std::string& inside = mount.inside.native();
  switch (mount.kind) {
    case Mount::Kind::kReadOnly:
      if (Fd file = parent_mount == nullptr ? OpenIfSmallData(mount.outside) : Fd(); file.valid()) {
        command.Add({"--file", std::to_string(command.PassOwned(std::move(file))), inside});
      } else {
        command.Add({"--ro-bind", mount.outside.native(), inside});
      }
      break;
    case Mount::Kind::kWritable:
      command.Add({"--bind", mount.outside.native(), inside});
      break;
    case Mount::Kind::kLayered:
      return AddLayered(mount, private_folder, overlays, command);
    case Mount::Kind::kEmptyFolder:
      command.Add({"--bind", private_folder.native(), inside});
      return MakeFolders(private_folder);
    case Mount::Kind::kFile: {
      ASSIGN_OR_RETURN(Fd content, MemoryFile(mount.content));
      command.Add({parent_mount == nullptr ? "--file" : "--ro-bind-data",
                   std::to_string(command.PassOwned(std::move(content))), inside});
      break;
    }
    case Mount::Kind::kLink:
      command.Add({"--symlink", mount.outside.native(), inside});
      break;
  }
  return absl::OkStatus();
}

absl::Status AddMounts(const SandboxSpec& spec, const fs::path& scratch, bool overlays,
                       CommandLine& command) {
  // Sorting by path puts every mount after the mounts that contain it.
  std::map<fs::path, Mount> mounts;
  for (const Mount& mount : StandardMounts()) mounts.insert_or_assign(mount.inside, mount);
  for (const Mount& mount : spec.mounts) mounts.insert_or_assign(mount.inside, mount);

  command.Add({"--proc", "/proc", "--dev", "/dev"});
  std::vector<const Mount*> parent_mounts;
  int number = 0;
  for (const auto& [inside, mount] : mounts) {
    while (!parent_mounts.empty() && !IsWithin(inside, parent_mounts.back()->inside))
      parent_mounts.pop_back();
    RETURN_IF_ERROR(AddMount(mount, parent_mounts.empty() ? nullptr : parent_mounts.back(),
                             scratch / fmt::format("mount-{}", ++number), overlays, command));
    parent_mounts.push_back(&mount);
  }
  // If root starts the sandbox, the kernel still treats its processes as root's. They could then
  // change the host's sysctls in /proc, which bubblewrap leaves writable.
  if (geteuid() == 0) command.Add({"--remount-ro", "/proc"});
  // /dev and / are in memory, where the disk cap would not count writes.
  command.Add({"--remount-ro", "/dev", "--remount-ro", "/"});
  return absl::OkStatus();
}

absl::StatusOr<shim::Step> PlanStep(const Step& step, int output_fd) {
  shim::Step planned = {.argv = step.argv,
                        .directory = step.directory,
                        .output_fd = output_fd,
                        .service = step.service,
                        .port = step.port};
  for (const auto& [name, value] : step.env) {
    planned.env.push_back(fmt::format("{}={}", name, value));
  }
  if (step.argv.empty()) return BadInput("there is no command to run");
  const auto has_nul = [](const std::string& text) { return text.find('\0') != std::string::npos; };
  if (std::ranges::any_of(planned.argv, has_nul) || std::ranges::any_of(planned.env, has_nul) ||
      has_nul(planned.directory)) {
    return BadInput("a command, its directory and its variables cannot hold a NUL byte");
  }
  return planned;
}

// Passes the plan (the commands to run and their limits) to the shim, the sandbox's first process.
// Returns the read end of each command's output pipe.
absl::StatusOr<std::vector<Fd>> AddPlan(const SandboxSpec& spec, const Cgroup* cgroup,
                                        CommandLine& command) {
  // c_str() truncates these paths at a NUL, as the kernel would.
  shim::Plan plan = {.max_file_bytes = HardFileLimit(spec.caps),
                     .collect_from = spec.collect_from.c_str(),
                     .collect_to = spec.collect_to.c_str(),
                     .observed_folder = spec.observed_folder.c_str(),
                     .observe_paths = spec.observe_paths};
  if (cgroup == nullptr) {
    plan.max_processes = HardProcessLimit(spec.caps);
  } else {
    for (const Fd& join_fd : cgroup->join_fds())
      plan.cgroup_fds.push_back(command.PassBorrowed(join_fd));
  }

  std::vector<Fd> outputs;
  for (const Step& step : spec.steps) {
    ASSIGN_OR_RETURN(Pipe output, Pipe::Create());
    ASSIGN_OR_RETURN(plan.steps.emplace_back(),
                     PlanStep(step, command.PassOwned(std::move(output.write_end))));
    outputs.push_back(std::move(output.read_end));
  }
  ASSIGN_OR_RETURN(Fd encoded, MemoryFile(shim::Encode(std::move(plan))));
  command.PassOwnedAs(shim::kPlanFd, std::move(encoded));
  return outputs;
}

}  // namespace

Bubblewrap::Bubblewrap(fs::path program, Fd shim, std::string syscall_filter)
    : program_(std::move(program)),
      shim_(std::move(shim)),
      syscall_filter_(std::move(syscall_filter)) {}

absl::StatusOr<Bubblewrap> Bubblewrap::Create(fs::path program) {
  ASSIGN_OR_RETURN(const Fd written, MemoryFile(kShimProgram.bytes()));
  // A program cannot be executed through a descriptor that was opened for writing.
  ASSIGN_OR_RETURN(Fd shim, Open(fmt::format("/proc/self/fd/{}", written.get()), O_RDONLY));
  ASSIGN_OR_RETURN(std::string syscall_filter, CompileSyscallFilter());
  return Bubblewrap(std::move(program), std::move(shim), std::move(syscall_filter));
}

absl::StatusOr<StartedSandbox> Bubblewrap::Start(const SandboxSpec& spec, const fs::path& scratch,
                                                 const Cgroup* cgroup, bool overlays) const {
  CommandLine command;
  // The sandbox ends when the runner's end of the control socket closes. --die-with-parent is not
  // used, since it is racy and fires when the parent thread exits, not the parent process.
  command.Add({program_.native(), "--unshare-user", "--unshare-pid", "--unshare-ipc",
               "--unshare-uts", "--uid", kUserId, "--gid", kUserId, "--hostname", kName,
               "--cap-drop", "ALL", "--new-session", "--as-pid-1"});
  if (!spec.dangerously_share_the_network) command.Add({"--unshare-net"});
  ASSIGN_OR_RETURN(Fd filter, MemoryFile(syscall_filter_));
  command.Add({"--seccomp", std::to_string(command.PassOwned(std::move(filter)))});
  ASSIGN_OR_RETURN(std::vector<Fd> outputs, AddPlan(spec, cgroup, command));
  RETURN_IF_ERROR(AddMounts(spec, scratch, overlays, command));
  command.Add({"--", fmt::format("/proc/self/fd/{}", command.PassBorrowed(shim_))});

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return SystemError("create a socket pair");
  }
  Fd control(ends[0]);
  command.PassOwnedAs(shim::kControlFd, Fd(ends[1]));
  ASSIGN_OR_RETURN(Pipe diagnostics, Pipe::Create());
  command.PassOwnedAs(STDERR_FILENO, std::move(diagnostics.write_end));

  const uint64_t initial_disk_bytes = DiskUsage(scratch);
  absl::StatusOr<Process> process = Process::Start(command.process());
  if (!process.ok()) {
    absl::Status error = process.status();
    error.SetPayload(kNotStartedPayload, absl::Cord());
    return error;
  }
  return StartedSandbox{.bubblewrap = *std::move(process),
                        .control = std::move(control),
                        .diagnostics = std::move(diagnostics.read_end),
                        .outputs = std::move(outputs),
                        .initial_disk_bytes = initial_disk_bytes};
}

bool FailedToStartBubblewrap(const absl::Status& error) {
  return error.GetPayload(kNotStartedPayload).has_value();
}

}  // namespace faultline::runner
