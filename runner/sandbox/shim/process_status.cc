#include "runner/sandbox/shim/process_status.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "runner/sandbox/shim/caller.h"

namespace faultline::shim {
namespace {

// This is the kernel's struct pidfd_info, which Debian 12's headers lack.
struct PidfdInfo {
  uint64_t mask = 0;
  std::array<uint32_t, 13> other_fields{};
  int32_t exit_status = 0;
};
constexpr unsigned long kPidfdGetInfo = _IOWR(0xFF, 11, PidfdInfo);
constexpr uint64_t kPidfdInfoExit = 1 << 3;

std::optional<int> KeptExitStatus(const Descriptor& pidfd) {
  PidfdInfo info = {.mask = kPidfdInfoExit};
  if (ioctl(pidfd.get(), kPidfdGetInfo, &info) != 0 || (info.mask & kPidfdInfoExit) == 0) {
    return std::nullopt;
  }
  return info.exit_status;
}

int NumberAfter(std::string_view text, std::string_view label) {
  int number = 0;
  if (const std::size_t start = text.find(label); start != std::string_view::npos) {
    std::from_chars(text.begin() + start + label.size(), text.end(), number);
  }
  return number;
}

std::optional<int> ZombieExitStatus(pid_t process) {
  constexpr std::size_t kMaxStatBytes = 2048;
  constexpr int kFieldsFromStateToExitCode = 49;
  const std::string stat = ReadStart(ProcPath(process, "stat"), kMaxStatBytes);
  const std::size_t end_of_name = stat.rfind(") ");
  if (end_of_name == std::string::npos || stat[end_of_name + 2] != 'Z') return std::nullopt;
  std::size_t space = end_of_name + 1;
  for (int field = 0; field < kFieldsFromStateToExitCode; ++field) {
    space = stat.find(' ', space + 1);
    if (space == std::string::npos) return std::nullopt;
  }
  return NumberAfter(std::string_view(stat).substr(space), " ");
}

}  // namespace

ProcessIds IdsOf(pid_t thread) {
  constexpr std::size_t kMaxStatusBytes = 512;
  const std::string status = ReadStart(ProcPath(thread, "status"), kMaxStatusBytes);
  return {.process = NumberAfter(status, "\nTgid:\t"), .parent = NumberAfter(status, "\nPPid:\t")};
}

Descriptor OpenPidfd(pid_t process) {
  return Descriptor(syscall(SYS_pidfd_open, process, 0));
}

bool PidfdsKeepExitStatus() {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  if (child < 0) return false;
  const Descriptor pidfd = OpenPidfd(child);
  waitpid(child, nullptr, 0);
  return KeptExitStatus(pidfd).has_value();
}

std::optional<int> ExitStatusOf(pid_t process, const Descriptor& pidfd) {
  if (const std::optional<int> status = KeptExitStatus(pidfd)) return status;
  if (const std::optional<int> status = ZombieExitStatus(process)) return status;
  // The process may have been reaped between the two checks above.
  return KeptExitStatus(pidfd);
}

}  // namespace faultline::shim
