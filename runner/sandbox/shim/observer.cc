#include "runner/sandbox/shim/observer.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "runner/sandbox/shim/executable.h"
#include "runner/sandbox/shim/movable_folder.h"
#include "runner/sandbox/shim/observed_calls.h"
#include "runner/sandbox/shim/path_resolver.h"

namespace faultline::shim {
namespace {

// These are SECCOMP_IOCTL_NOTIF_SET_FLAGS and SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP, from Linux 6.6.
constexpr unsigned long kSetListenerFlags = SECCOMP_IOW(4, uint64_t);
constexpr unsigned long kWakeOnTheSameCpu = 1;

// Raises the limit on open files, since the shim (this process, the sandbox's first) holds a pidfd
// for each running program.
void RaiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Removes "." components and doubled slashes. ".." is kept, since its meaning depends on symlinks.
fs::path WithoutDots(const fs::path& path) {
  fs::path plain;
  for (const fs::path& name : path) {
    if (name != ".") plain /= name;
  }
  return plain;
}

}  // namespace

Observer::Observer(Descriptor listener, const std::string& folder)
    : listener_(std::move(listener)), paths_(folder, trace_, budget_), programs_(budget_) {
  // This only makes notifications faster, so its failure on an older kernel is ignored.
  ioctl(listener_.get(), kSetListenerFlags, kWakeOnTheSameCpu);
  RaiseDescriptorLimit();
}

void Observer::Serve() {
  seccomp_notif notification{};
  // The ioctl fails if a signal has interrupted the call.
  if (ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &notification) != 0) return;
  Caller::Arguments arguments;
  std::ranges::copy(notification.data.args, arguments.begin());
  Caller caller(static_cast<pid_t>(notification.pid), *FindObservedCall(notification.data.nr),
                arguments);

  programs_.RecordCall(caller.thread());
  if (caller.call().kind == ObservedCall::Kind::kPtrace) {
    return ServePtrace(caller, notification.id);
  }
  Record(caller);
  // The trace lacks this call if the shim was not allowed to read the caller's arguments.
  if (caller.denied()) trace_.complete = false;
  Reply(notification.id);
}

void Observer::HandleWaitStatus(pid_t thread, int wait_status) {
  if (!WIFSTOPPED(wait_status)) programs_.RecordEnded(thread, wait_status);
  if (!restarter_.Handle(thread, wait_status)) return;
  while (const auto waiting = waiting_to_attach_.extract(thread)) Reply(waiting.mapped());
}

runner::Trace Observer::Finish() {
  programs_.CollectEnded();
  trace_.programs = programs_.TakePrograms();
  trace_.complete &= programs_.complete() && !budget_.exhausted();
  return std::move(trace_);
}

void Observer::Record(Caller& caller) {
  using enum ObservedCall::Kind;
  switch (caller.call().kind) {
    case kOpen:
    case kOpenWithStruct:
      return RecordPath(caller, (caller.Flags() & O_NOFOLLOW) == 0);
    case kStat:
      return RecordPath(caller, (caller.Flags() & AT_SYMLINK_NOFOLLOW) == 0);
    case kLstat:
    case kRename:
      return RecordPath(caller, /*follow_last_link=*/false);
    case kList:
      if (const std::optional<std::string> folder = caller.Path()) paths_.RecordListed(*folder);
      return;
    case kExec:
      return RecordExec(caller);
    case kSigaction:
      return restarter_.HandleSigaction(caller);
    case kExit:
      return programs_.RecordExitCall(caller.thread(), W_EXITCODE(caller.argument(0) & 0xff, 0));
    case kRaise:
      return programs_.RecordExitCall(static_cast<pid_t>(caller.argument(1)),
                                      W_EXITCODE(0, caller.argument(2) & 0x7f));
    case kPtrace:
      return;
  }
}

void Observer::RecordPath(Caller& caller, bool follow_last_link) {
  const std::optional<std::string> path = caller.Path();
  if (!path) return;
  const ResolvedPath resolved = ResolvePath(*path, caller.thread(), follow_last_link);
  switch (caller.call().kind) {
    case ObservedCall::Kind::kRename:
      paths_.RecordRenamed(resolved);
      // overlayfs cannot rename a folder of a read-only layer, so copy it to the writable one.
      return MakeMovable(resolved.path);
    case ObservedCall::Kind::kOpen:
    case ObservedCall::Kind::kOpenWithStruct:
      return paths_.RecordOpened(resolved);
    default:
      return paths_.RecordRead(resolved);
  }
}

void Observer::RecordExec(Caller& caller) {
  const std::optional<std::string> path = caller.Path();
  if (!path) return;
  // A file that is executed by descriptor may have no path.
  const bool by_descriptor = caller.call().folder != ObservedCall::kNone &&
                             caller.Read<char>(caller.argument(caller.call().path)) == '\0';
  const std::string descriptor = "fd/" + std::to_string(static_cast<int>(caller.argument(0)));
  const Executable executable = ExamineExecutable(
      by_descriptor ? ProcPath(caller.thread(), descriptor) : *path, caller.thread());
  for (const ResolvedPath& file : executable.files) paths_.RecordOpened(file);
  if (!executable.runnable) return;

  std::optional<std::vector<std::string>> argv = caller.Argv();
  if (!argv) return;
  programs_.RecordExec(caller.thread(), {.path = WithoutDots(*path),
                                         .argv = *std::move(argv),
                                         .directory = caller.WorkingDirectory().value_or("")});
}

// Handles a test's ptrace call. If the shim itself traces the call's target (see CallRestarter), it
// detaches first, since a thread can have only one tracer.
void Observer::ServePtrace(const Caller& caller, uint64_t id) {
  const pid_t target = caller.argument(0) == PTRACE_TRACEME
                           ? caller.thread()
                           : static_cast<pid_t>(caller.argument(1));
  if (!restarter_.Release(target)) return Reply(id);
  // The shim cannot detach from a caller that is waiting for this reply, so the call is restarted.
  if (target == caller.thread()) return Reply(id, kRestartAlways);
  waiting_to_attach_.emplace(target, id);
}

void Observer::Reply(uint64_t id, int error) {
  seccomp_notif_resp response = {.id = id, .error = -error};
  if (error == 0) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  // The ioctl fails if the caller has been killed.
  ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

}  // namespace faultline::shim
