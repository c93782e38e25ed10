#include "common/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "common/clock.h"

namespace faultline {
namespace {

std::vector<char*> CStrings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Duplicates each source to a spare number first, because one entry's target may be another's
// source.
void ArrangeDescriptors(const std::map<int, int>& fds, posix_spawn_file_actions_t& actions) {
  int last_target = STDERR_FILENO;
  int first_spare = STDERR_FILENO + 1;
  for (const auto& [target, source] : fds) {
    last_target = std::max(last_target, target);
    first_spare = std::max({first_spare, target + 1, source + 1});
  }
  int spare = first_spare;
  for (const auto& [target, source] : fds) {
    posix_spawn_file_actions_adddup2(&actions, source, spare++);
  }
  spare = first_spare;
  for (int target = 0; target <= last_target; ++target) {
    if (fds.contains(target)) {
      posix_spawn_file_actions_adddup2(&actions, spare++, target);
    } else if (target <= STDERR_FILENO) {
      posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_addclose(&actions, target);
    }
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, last_target + 1);
}

void ResetSignalsAndGroup(posix_spawnattr_t& attributes) {
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
}

absl::StatusOr<Fd> MemoryFile() {
  Fd fd(memfd_create("output", MFD_CLOEXEC));
  if (!fd.valid()) return SystemError("create a file in memory");
  return fd;
}

absl::StatusOr<std::string> ReadFromStart(const Fd& fd) {
  lseek(fd.get(), 0, SEEK_SET);
  return ReadAll(fd);
}

}  // namespace

Environment CurrentEnvironment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return environment;
}

std::string GetEnv(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

absl::StatusOr<Process> Process::Start(const ProcessSpec& spec) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const absl::Cleanup release = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };
  ResetSignalsAndGroup(attributes);
  ArrangeDescriptors(spec.fds, actions);
  if (!spec.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, spec.directory.c_str());
  }

  std::vector<std::string> variables;
  variables.reserve(spec.env.size());
  for (const auto& [name, value] : spec.env) variables.push_back(fmt::format("{}={}", name, value));

  pid_t pid = 0;
  const int error = posix_spawnp(&pid, spec.argv.at(0).c_str(), &actions, &attributes,
                                 CStrings(spec.argv).data(), CStrings(variables).data());
  if (error != 0) return SystemError("start " + spec.argv[0], error);

  Process process(pid, Fd(static_cast<int>(syscall(SYS_pidfd_open, pid, 0))));
  if (!process.exit_fd_.valid()) return SystemError("watch " + spec.argv[0]);
  return process;
}

Process::Process(Process&& other) noexcept
    : pid_(std::exchange(other.pid_, 0)),
      exit_fd_(std::move(other.exit_fd_)),
      exit_code_(other.exit_code_) {}

Process::~Process() {
  if (pid_ == 0 || exit_code_) return;
  Signal(SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

void Process::Signal(int signal) const {
  if (pid_ != 0 && !exit_code_) kill(-pid_, signal);
}

std::optional<int> Process::Wait(absl::Duration timeout) {
  if (exit_code_) return exit_code_;
  pollfd ended = {.fd = exit_fd_.get(), .events = POLLIN};
  if (TEMP_FAILURE_RETRY(poll(&ended, 1, PollTimeout(timeout))) <= 0) return std::nullopt;

  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  exit_code_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  return exit_code_;
}

absl::StatusOr<Pipe> Pipe::Create() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return SystemError("create a pipe");
  return Pipe{.read_end = Fd(ends[0]), .write_end = Fd(ends[1])};
}

StopFd::StopFd(const std::stop_token& stop)
    : fd_(eventfd(0, EFD_CLOEXEC)), callback_(stop, Wake{fd_.get()}) {}

void StopFd::Wake::operator()() const {
  eventfd_write(fd, 1);
}

int PollTimeout(absl::Duration duration) {
  if (duration == absl::InfiniteDuration()) return -1;
  const int64_t milliseconds =
      absl::ToInt64Milliseconds(absl::Ceil(duration, absl::Milliseconds(1)));
  return static_cast<int>(std::clamp<int64_t>(milliseconds, 0, INT_MAX));
}

absl::StatusOr<ProcessOutput> RunAndCapture(ProcessSpec spec, absl::Duration timeout,
                                            const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const Fd out, MemoryFile());
  ASSIGN_OR_RETURN(const Fd err, MemoryFile());
  spec.fds[STDOUT_FILENO] = out.get();
  spec.fds[STDERR_FILENO] = err.get();
  ASSIGN_OR_RETURN(Process process, Process::Start(spec));

  const StopFd stopped(stop);
  std::array<pollfd, 2> events = {
      {{.fd = process.exit_fd().get(), .events = POLLIN}, {.fd = stopped.get(), .events = POLLIN}}};
  TEMP_FAILURE_RETRY(poll(events.data(), events.size(), PollTimeout(timeout)));

  const std::optional<int> exit_code = process.Wait(absl::ZeroDuration());
  if (!exit_code) {
    if (stop.stop_requested()) return absl::CancelledError("stopped");
    return Error(absl::StatusCode::kDeadlineExceeded, "{} did not end within {}", spec.argv[0],
                 HumanDuration(timeout));
  }
  ProcessOutput output = {.exit_code = *exit_code};
  ASSIGN_OR_RETURN(output.out, ReadFromStart(out));
  ASSIGN_OR_RETURN(output.err, ReadFromStart(err));
  return output;
}

}  // namespace faultline
