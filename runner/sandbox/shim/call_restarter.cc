#include "runner/sandbox/shim/call_restarter.h"

#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "runner/sandbox/shim/observed_calls.h"

namespace faultline::shim {
namespace {

// These are the kernel's ERESTARTSYS and ERESTARTNOHAND. An interrupted call that returns the first
// is restarted unless a handler without SA_RESTART runs. One that returns the second is restarted
// only if no handler runs.
constexpr int kRestartIfHandlerAsks = 512;
constexpr int kRestartIfNoHandler = 514;

// The first fields of the kernel's struct sigaction.
struct SignalAction {
  uint64_t handler;
  uint64_t flags;
};

long Ptrace(__ptrace_request request, pid_t thread, long data = 0) {
  return ptrace(request, thread, nullptr, data);
}

// Returns whether the call opens a FIFO. That blocks until the other end opens, so a signal would
// interrupt it even outside the sandbox. The program expects that, so the call must not be
// restarted.
bool OpensFifo(Caller caller) {
  const ObservedCall::Kind kind = caller.call().kind;
  if (kind != ObservedCall::Kind::kOpen && kind != ObservedCall::Kind::kOpenWithStruct) {
    return false;
  }
  const std::optional<std::string> path = caller.Path();
  struct stat status{};
  return path && stat(path->c_str(), &status) == 0 && S_ISFIFO(status.st_mode);
}

// Makes the kernel restart the interrupted call of a thread that is stopped for a signal's
// delivery.
void RestartInterruptedCall([[maybe_unused]] pid_t thread) {
#if defined(__x86_64__)
  user_regs_struct registers{};
  if (ptrace(PTRACE_GETREGS, thread, nullptr, &registers) != 0) return;
  const auto number = static_cast<long>(registers.orig_rax);
  const auto result = static_cast<long>(registers.rax);
  const ObservedCall* call = FindObservedCall(number);
  const Caller::Arguments arguments = {registers.rdi, registers.rsi, registers.rdx,
                                       registers.r10, registers.r8,  registers.r9};

  if (call != nullptr && result == -kRestartIfHandlerAsks &&
      !OpensFifo(Caller(thread, *call, arguments))) {
    registers.rax = -kRestartAlways;
  } else if (number >= 0 && result == -EINTR) {
    // A traced thread is woken even by a signal that it ignores, which makes epoll_wait fail.
    registers.rax = -kRestartIfNoHandler;
  } else {
    return;
  }
  ptrace(PTRACE_SETREGS, thread, nullptr, &registers);
#endif
}

}  // namespace

void CallRestarter::HandleSigaction(Caller& caller) {
  const auto action = caller.Read<SignalAction>(caller.argument(1));
  if (!action || (action->flags & SA_RESTART) != 0 ||
      action->handler <= reinterpret_cast<uint64_t>(SIG_IGN)) {
    return;
  }
  // Trace threads and forked children too, since they have the same handler. A child of vfork need
  // not be traced, since all it does is execute a program.
  constexpr long kOptions = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEEXEC;
  if (Ptrace(PTRACE_SEIZE, caller.thread(), kOptions) != 0) return;
  std::error_code error;
  std::filesystem::directory_iterator task(ProcPath(caller.thread(), "task"), error);
  for (; !error && task != std::filesystem::end(task); task.increment(error)) {
    Ptrace(PTRACE_SEIZE, std::atoi(task->path().filename().c_str()), kOptions);
  }
}

bool CallRestarter::Release(pid_t thread) {
  if (Ptrace(PTRACE_INTERRUPT, thread) != 0) return false;
  released_.insert(thread);
  return true;
}

bool CallRestarter::Handle(pid_t thread, int wait_status) {
  const bool released = released_.erase(thread) > 0;
  if (!WIFSTOPPED(wait_status)) return released;

  const int event = wait_status >> 16;
  const int signal = event == 0 ? WSTOPSIG(wait_status) : 0;
  if (signal != 0) RestartInterruptedCall(thread);

  if (released || event == PTRACE_EVENT_EXEC) {
    Ptrace(PTRACE_DETACH, thread, signal);
  } else if (event == PTRACE_EVENT_STOP && WSTOPSIG(wait_status) != SIGTRAP) {
    // Job control stopped the thread, so it must stay stopped until SIGCONT.
    Ptrace(PTRACE_LISTEN, thread);
  } else {
    Ptrace(PTRACE_CONT, thread, signal);
  }
  return released;
}

}  // namespace faultline::shim
