#include "runner/sandbox/syscall_filter.h"

#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <optional>
#include <vector>

#include "common/files.h"

namespace faultline::runner {
namespace {

constexpr std::array kForbidden = {
    // These calls change namespaces and mounts.
    "setns", "mount", "umount2", "pivot_root", "chroot", "open_by_handle_at",
    // These calls reach state that no namespace separates.
    "add_key", "keyctl", "request_key", "syslog", "acct", "quotactl", "swapon", "swapoff", "reboot",
    // These calls load code or probes into the kernel.
    "bpf", "perf_event_open", "userfaultfd", "init_module", "finit_module", "delete_module",
    "kexec_load", "kexec_file_load"};

// A filter cannot inspect the arguments of these calls. They fail with ENOSYS, so that programs
// fall back to older calls.
constexpr std::array kUnimplemented = {
    "clone3",  "io_uring_setup", "io_uring_enter", "io_uring_register", "fsopen",       "fsconfig",
    "fsmount", "fspick",         "open_tree",      "move_mount",        "mount_setattr"};

// Makes a system call fail with `error`, always or if its arguments meet `condition`.
struct Rule {
  const char* call;
  int error;
  std::optional<scmp_arg_cmp> condition;
};

scmp_arg_cmp IntIs(unsigned argument, scmp_datum_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, 0xffffffff, value};
}

std::vector<Rule> Rules() {
  const scmp_arg_cmp new_user = {0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER};
  std::vector<Rule> rules = {
      // A new user namespace would restore capabilities.
      {"clone", EPERM, new_user},
      {"unshare", EPERM, new_user},
      // These ioctls inject input into a terminal.
      {"ioctl", EPERM, IntIs(1, TIOCSTI)},
      {"ioctl", EPERM, IntIs(1, TIOCLINUX)},
      // This call could lower the limits of process 1, which reports the run's result.
      {"prlimit64", EPERM, IntIs(0, 1)},
      // Some socket families, such as vsock, ignore network namespaces.
      {"socket", EAFNOSUPPORT, scmp_arg_cmp{0, SCMP_CMP_GT, AF_NETLINK}},
  };
  for (int family = AF_INET + 1; family < AF_NETLINK; ++family) {
    if (family != AF_INET6) rules.push_back({"socket", EAFNOSUPPORT, IntIs(0, family)});
  }
  for (const char* call : kForbidden) rules.push_back({call, EPERM});
  for (const char* call : kUnimplemented) rules.push_back({call, ENOSYS});
  return rules;
}

}  // namespace

absl::StatusOr<std::string> CompileSyscallFilter() {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                      seccomp_release);
  if (!filter) return Fault("cannot create a seccomp filter");
  for (const Rule& rule : Rules()) {
    const int result = seccomp_rule_add_array(
        filter.get(), SCMP_ACT_ERRNO(rule.error), seccomp_syscall_resolve_name(rule.call),
        rule.condition ? 1 : 0, rule.condition ? &*rule.condition : nullptr);
    if (result != 0) return SystemError(fmt::format("filter {}", rule.call), -result);
  }

  const Fd program(memfd_create("seccomp", MFD_CLOEXEC));
  if (const int result = seccomp_export_bpf(filter.get(), program.get()); result != 0) {
    return SystemError("compile the seccomp filter", -result);
  }
  lseek(program.get(), 0, SEEK_SET);
  return ReadAll(program);
}

}  // namespace faultline::runner
