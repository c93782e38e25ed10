#include "runner/sandbox/shim/step_process.h"

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>

#include "runner/sandbox/shim/control.h"
#include "runner/sandbox/shim/observed_calls.h"
#include "runner/sandbox/shim/path_resolver.h"
#include "runner/sandbox/shim/process_status.h"

namespace faultline::shim {
namespace {

// The child sends this message when it is about to execute its program, and again if that fails.
struct StartMessage {
  enum class Kind { kExecuting, kNotConfined, kNoDirectory, kNotExecuted };

  Kind kind = Kind::kExecuting;
  int error = 0;
};

bool LowerLimit(int resource, rlim_t max_value) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return false;
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, max_value);
  return setrlimit(resource, &limit) == 0;
}

// Puts the calling process under the run's resource limits. Writing "0" to a cgroup's file moves
// the writer into that cgroup.
bool Confine(const Plan& plan) {
  return std::ranges::all_of(plan.cgroup_fds, [](int fd) { return write(fd, "0", 1) == 1; }) &&
         LowerLimit(RLIMIT_CORE, 0) && LowerLimit(RLIMIT_FSIZE, plan.max_file_bytes) &&
         (plan.max_processes == 0 || LowerLimit(RLIMIT_NPROC, plan.max_processes));
}

std::vector<char*> CStrings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

// Installs, in the child, the seccomp filter that reports its system calls to the parent. The
// parent can read the arguments of the child's exec only if the child is dumpable
// (PR_SET_DUMPABLE). But then another process of the sandbox, such as a background service, could
// take the descriptors that the child inherited. So they are closed first.
Descriptor StartObservation(int channel, FilterOptions options) {
  for (const int fd : OpenDescriptors()) {
    if (fd != channel) close(fd);
  }
  if (prctl(PR_SET_DUMPABLE, 1) != 0) return {};
  return InstallObservingFilter(options);
}

// Whether and how the system calls of a sandbox command (a step) are recorded.
struct Observation {
  bool wanted = false;
  FilterOptions options;
};

// Runs in the child, and returns only if the step could not start.
StartMessage::Kind Execute(const Plan& plan, const Step& step, Observation observation,
                           int channel) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  umask(022);
  if (setsid() < 0 || !Confine(plan) || dup2(step.output_fd, STDOUT_FILENO) < 0 ||
      dup2(step.output_fd, STDERR_FILENO) < 0) {
    return StartMessage::Kind::kNotConfined;
  }
  if (chdir(step.directory.c_str()) != 0) return StartMessage::Kind::kNoDirectory;

  const Descriptor listener =
      observation.wanted ? StartObservation(channel, observation.options) : Descriptor();
  const StartMessage executing;
  if (!SendMessage(channel, &executing, sizeof executing, listener.get())) {
    return StartMessage::Kind::kNotConfined;
  }
  std::vector<char*> env = CStrings(step.env);
  environ = env.data();
  execvp(step.argv[0].c_str(), CStrings(step.argv).data());
  return StartMessage::Kind::kNotExecuted;
}

}  // namespace

StepProcess StartStep(const Plan& plan, const Step& step, bool observe) {
  Observation observation = {.wanted = observe && CanResolvePaths()};
  observation.options = {.paths = plan.observe_paths,
                         .exits = observation.wanted && !PidfdsKeepExitStatus()};

  std::array<int, 2> ends{};
  Require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0,
          "create a socket pair");
  StepProcess process = {.pid = fork(), .channel = Descriptor(ends[0])};
  Require(process.pid >= 0, "fork");
  if (process.pid == 0) {
    const StartMessage failure = {.kind = Execute(plan, step, observation, ends[1]),
                                  .error = errno};
    SendMessage(ends[1], &failure, sizeof failure);
    _exit(EXIT_FAILURE);
  }
  close(ends[1]);

  // Peek, so that a failure message stays in the channel for AwaitStartFailure.
  StartMessage first;
  if (recv(ends[0], &first, sizeof first, MSG_PEEK) > 0 &&
      first.kind == StartMessage::Kind::kExecuting) {
    ReceiveMessage(ends[0], &first, sizeof first, process.listener);
  }
  return process;
}

std::optional<Event> AwaitStartFailure(const StepProcess& process) {
  StartMessage failure;
  if (recv(process.channel.get(), &failure, sizeof failure, 0) <= 0) return std::nullopt;
  errno = failure.error;
  Require(failure.kind != StartMessage::Kind::kNotConfined, "put a command under its caps");
  return Event{.kind = failure.kind == StartMessage::Kind::kNoDirectory ? Event::Kind::kNoDirectory
                                                                        : Event::Kind::kNotExecuted,
               .code = failure.error};
}

std::vector<int> OpenDescriptors() {
  DIR* folder = opendir("/proc/self/fd");
  Require(folder != nullptr, "list descriptors");
  std::vector<int> descriptors;
  while (const dirent* entry = readdir(folder)) {
    const int fd = std::atoi(entry->d_name);
    if (fd > STDERR_FILENO && fd != dirfd(folder)) descriptors.push_back(fd);
  }
  closedir(folder);
  return descriptors;
}

}  // namespace faultline::shim
