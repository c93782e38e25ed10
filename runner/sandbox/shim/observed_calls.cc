#include "runner/sandbox/shim/observed_calls.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace faultline::shim {
namespace {

using CallKind = ObservedCall::Kind;
using Instructions = std::vector<sock_filter>;

#if defined(__x86_64__)
constexpr auto kObservedCalls = std::to_array<ObservedCall>({
    {SYS_newfstatat, CallKind::kStat, 0, 1, 3},
    {SYS_openat, CallKind::kOpen, 0, 1, 2},
    {SYS_statx, CallKind::kStat, 0, 1, 2},
    {SYS_getdents64, CallKind::kList, 0},
    {SYS_getdents, CallKind::kList, 0},
    {SYS_open, CallKind::kOpen, ObservedCall::kNone, 0, 1},
    {SYS_openat2, CallKind::kOpenWithStruct, 0, 1, 2},
    {SYS_stat, CallKind::kStat, ObservedCall::kNone, 0},
    {SYS_lstat, CallKind::kLstat, ObservedCall::kNone, 0},
    {SYS_access, CallKind::kStat, ObservedCall::kNone, 0},
    {SYS_faccessat, CallKind::kStat, 0, 1},
    {SYS_faccessat2, CallKind::kStat, 0, 1, 3},
    {SYS_readlink, CallKind::kLstat, ObservedCall::kNone, 0},
    {SYS_readlinkat, CallKind::kLstat, 0, 1},
    {SYS_chdir, CallKind::kStat, ObservedCall::kNone, 0},
    {SYS_link, CallKind::kRename, ObservedCall::kNone, 0},
    {SYS_linkat, CallKind::kRename, 0, 1},
    {SYS_rename, CallKind::kRename, ObservedCall::kNone, 0},
    {SYS_renameat, CallKind::kRename, 0, 1},
    {SYS_renameat2, CallKind::kRename, 0, 1},
    {SYS_execve, CallKind::kExec, ObservedCall::kNone, 0},
    {SYS_execveat, CallKind::kExec, 0, 1},
    {SYS_rt_sigaction, CallKind::kSigaction},
    {SYS_ptrace, CallKind::kPtrace},
    {SYS_exit_group, CallKind::kExit},
    {SYS_tgkill, CallKind::kRaise},
});
#else
// No calls are recorded on other architectures, since CallRestarter, which restarts the calls that
// a signal interrupts, knows only the registers of x86-64.
constexpr std::array<ObservedCall, 0> kObservedCalls;
#endif

// An observed call blocks until the shim (the sandbox's first process) has recorded it, and a
// signal can interrupt that wait. So if a process installs a handler for one of kRoutineSignals,
// the shim may ptrace the process in order to restart its interrupted calls. These are the signals
// after which a program normally continues. SIGINT and SIGTERM are left out: test frameworks handle
// them, and some stop at a failed assertion if they detect a tracer.
constexpr int kFirstRealTimeSignal = 34;
constexpr std::array kRoutineSignals = {
    SIGCHLD, SIGALRM, SIGVTALRM, SIGPROF,  SIGUSR1,
    SIGUSR2, SIGHUP,  SIGIO,     SIGWINCH, kFirstRealTimeSignal};

constexpr sock_filter kAllow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
constexpr sock_filter kNotify = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);

sock_filter Load(std::size_t offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<uint32_t>(offset));
}

sock_filter LoadArgument(int position, bool high_half = false) {
  return Load(offsetof(seccomp_data, args) + position * sizeof(uint64_t) + (high_half ? 4 : 0));
}

// UnlessEqual skips `count` instructions unless the loaded word equals `value`. UnlessAnySet skips
// them unless the word has one of `bits`.
sock_filter UnlessEqual(uint32_t value, std::size_t count) {
  return BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, static_cast<uint8_t>(count));
}
sock_filter UnlessAnySet(uint32_t bits, std::size_t count) {
  return BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, static_cast<uint8_t>(count));
}

template <typename Values>
Instructions NotifyIfAmong(int position, const Values& values, Instructions code = {}) {
  code.push_back(LoadArgument(position));
  for (const auto value : values) code.insert(code.end(), {UnlessEqual(value, 1), kNotify});
  code.push_back(kAllow);
  return code;
}

// Returns the filter code for one call. Notifying the process that records calls costs far more
// than the call itself, so the code silently allows every call that its arguments show to be
// irrelevant.
Instructions CompileRule(const ObservedCall& call) {
  switch (call.kind) {
    case CallKind::kOpen:
      // Allow the creation of a file that is only written.
      return {LoadArgument(call.flags), UnlessAnySet(O_CREAT, 2),
              UnlessAnySet(O_WRONLY | O_TRUNC | O_EXCL, 1), kAllow, kNotify};
    case CallKind::kStat:
      if (call.flags == ObservedCall::kNone) return {kNotify};
      // Allow AT_EMPTY_PATH, which is how the C library implements fstat.
      return {LoadArgument(call.flags), UnlessAnySet(AT_EMPTY_PATH, 1), kAllow, kNotify};
    case CallKind::kSigaction:
      // Allow a call without a new action, which only queries the handler.
      return NotifyIfAmong(0, kRoutineSignals,
                           {LoadArgument(1), UnlessEqual(0, 3), LoadArgument(1, /*high_half=*/true),
                            UnlessEqual(0, 1), kAllow});
    case CallKind::kPtrace:
      return NotifyIfAmong(0, std::array{PTRACE_TRACEME, PTRACE_ATTACH, PTRACE_SEIZE});
    case CallKind::kRaise:
      return NotifyIfAmong(2, std::array{SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP});
    default:
      return {kNotify};
  }
}

bool IsWanted(CallKind kind, FilterOptions options) {
  switch (kind) {
    case CallKind::kOpen:
    case CallKind::kOpenWithStruct:
    case CallKind::kStat:
    case CallKind::kLstat:
    case CallKind::kList:
      return options.paths;
    case CallKind::kExit:
    case CallKind::kRaise:
      return options.exits;
    default:
      return true;
  }
}

// The filter does not check the architecture, since the sandbox's own filter refuses the system
// calls of other architectures.
Instructions CompileObservingFilter(FilterOptions options) {
  Instructions code = {Load(offsetof(seccomp_data, nr))};
  for (const ObservedCall& call : kObservedCalls) {
    if (!IsWanted(call.kind, options)) continue;
    const Instructions decision = CompileRule(call);
    code.push_back(UnlessEqual(call.number, decision.size()));
    code.insert(code.end(), decision.begin(), decision.end());
  }
  code.push_back(kAllow);
  return code;
}

}  // namespace

const ObservedCall* FindObservedCall(long number) {
  const auto* call = std::ranges::find(kObservedCalls, number, &ObservedCall::number);
  return call == kObservedCalls.end() ? nullptr : call;
}

Descriptor InstallObservingFilter(FilterOptions options) {
  if (kObservedCalls.empty()) return {};
  Instructions code = CompileObservingFilter(options);
  const sock_fprog program = {.len = static_cast<uint16_t>(code.size()), .filter = code.data()};
  const auto install = [&](unsigned flags) {
    return Descriptor(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                              SECCOMP_FILTER_FLAG_NEW_LISTENER | flags, &program));
  };
  // This flag needs Linux 5.19.
  Descriptor listener = install(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
  return listener.valid() ? std::move(listener) : install(0);
}

}  // namespace faultline::shim
