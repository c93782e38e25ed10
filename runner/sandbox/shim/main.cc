// The first process of every sandbox: starts the steps of a plan and reports how they ended.
//
// The code under test cannot touch that report. The kernel delivers it no signal from inside its
// own PID namespace, it cannot be traced, and its socket is not inherited. When it exits, for
// whatever reason, the kernel kills every other process of the sandbox.

#include <dirent.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <optional>

#include "runner/sandbox/shim/protocol.h"

namespace faultline::shim {
namespace {

using Kind = Event::Kind;

constexpr int kPortPollMilliseconds = 10;
// More than any reader of reports accepts.
constexpr std::size_t kMostCollectedBytes = std::size_t{256} << 20;

// An exit without kFinished tells the runner that the sandbox is at fault.
void Require(bool done, const char* action) {
  if (done) return;
  dprintf(STDERR_FILENO, "cannot %s: %s\n", action, std::strerror(errno));
  _exit(EXIT_FAILURE);
}

void Send(Event event, int attached_fd = -1) {
  event.steady_nanoseconds = std::chrono::steady_clock::now().time_since_epoch().count();
  iovec data = {.iov_base = &event, .iov_len = sizeof event};
  msghdr message = {.msg_iov = &data, .msg_iovlen = 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  if (attached_fd >= 0) {
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    *header = {
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), &attached_fd, sizeof(int));
  }
  Require(sendmsg(kControlFd, &message, MSG_NOSIGNAL) >= 0, "report to the runner");
}

Plan ReadPlan() {
  std::string bytes(std::max<off_t>(lseek(kPlanFd, 0, SEEK_END), 0), '\0');
  Require(pread(kPlanFd, bytes.data(), bytes.size(), 0) == std::ssize(bytes), "read the plan");
  return Decode(bytes);
}

void KeepDescriptorsFromChildren() {
  DIR* folder = opendir("/proc/self/fd");
  Require(folder != nullptr, "list descriptors");
  while (const dirent* entry = readdir(folder)) {
    const int fd = std::atoi(entry->d_name);
    if (fd > STDERR_FILENO) Require(fcntl(fd, F_SETFD, FD_CLOEXEC) == 0, "guard a descriptor");
  }
  closedir(folder);
}

// If the host runs out of memory, a sandbox goes before the runner does. Children inherit this.
void VolunteerForTheOomKiller() {
  const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  dprintf(score, "1000");
  close(score);
}

bool LowerLimit(int resource, rlim_t most) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return false;
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
  return setrlimit(resource, &limit) == 0;
}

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

// Runs in the child, and returns only if the step could not start: why, or nothing if the fault is
// the sandbox's.
std::optional<Kind> Execute(const Plan& plan, const Step& step) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  umask(022);
  if (setsid() < 0 || !Confine(plan) || dup2(step.output_fd, STDOUT_FILENO) < 0 ||
      dup2(step.output_fd, STDERR_FILENO) < 0) {
    return std::nullopt;
  }
  if (chdir(step.directory.c_str()) != 0) return Kind::kNoDirectory;

  std::vector<char*> env = CStrings(step.env);
  environ = env.data();
  execvp(step.argv[0].c_str(), CStrings(step.argv).data());
  return Kind::kNotExecuted;
}

template <typename Address>
bool Accepts(int family, const Address& address) {
  const int fd = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const timeval patience = {.tv_usec = 100'000};
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  // On loopback, only a listener with a full backlog keeps a caller waiting.
  const bool open = connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ||
                    errno == EINPROGRESS;
  close(fd);
  return open;
}

bool IsUp(const Step& service) {
  const in_port_t port = htons(service.port);
  const sockaddr_in v4 = {AF_INET, port, {htonl(INADDR_LOOPBACK)}};
  const sockaddr_in6 v6 = {AF_INET6, port, 0, in6addr_loopback};
  return service.port == 0 || Accepts(AF_INET, v4) || Accepts(AF_INET6, v6);
}

class Steps {
 public:
  explicit Steps(const Plan& plan) : plan_(plan) {
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigprocmask(SIG_BLOCK, &children, nullptr);
    child_signals_ = signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK);
    Require(child_signals_ >= 0, "watch children");
  }

  // Returns the ending, or nothing if the runner asked to stop.
  std::optional<Event> Run() {
    for (int index = 0; index <= last() && !over(); ++index) {
      const Step& step = plan_.steps[index];
      if (index == last() && !plan_.collect_from.empty()) {
        report_is_fresh_ = unlink(plan_.collect_from.c_str()) == 0 || errno == ENOENT;
      }
      const pid_t pid = Start(index);
      while (!over() && (step.service ? !IsUp(step) : running_.contains(pid))) {
        Wait(step.service ? kPortPollMilliseconds : -1);
      }
    }
    // A service may have closed its port without having exited yet.
    for (int index = 0; index < last() && ending_ && ending_->step == last(); ++index) {
      if (!IsUp(plan_.steps[index])) ending_ = {.kind = Kind::kPortClosed, .step = index};
    }
    return ending_;
  }

  bool report_is_fresh() const { return report_is_fresh_; }

 private:
  int last() const { return static_cast<int>(plan_.steps.size()) - 1; }
  bool over() const { return ending_ || stop_requested_; }

  pid_t Start(int index) {
    struct Failure {
      std::optional<Kind> kind;
      int error = 0;
    } failure;
    std::array<int, 2> channel{};
    Require(pipe2(channel.data(), O_CLOEXEC) == 0, "create a pipe");
    Send({.kind = Kind::kStarted, .step = index});

    const pid_t pid = fork();
    Require(pid >= 0, "fork");
    if (pid == 0) {
      failure = {.kind = Execute(plan_, plan_.steps[index]), .error = errno};
      Require(write(channel[1], &failure, sizeof failure) > 0, "report a failed start");
      _exit(EXIT_FAILURE);
    }
    close(channel[1]);
    if (read(channel[0], &failure, sizeof failure) > 0) {
      errno = failure.error;
      Require(failure.kind.has_value(), "put a command under its caps");
      ending_ = {.kind = *failure.kind, .step = index, .code = failure.error};
    }
    close(channel[0]);
    running_[pid] = index;
    return pid;
  }

  void Wait(int milliseconds) {
    std::array<pollfd, 2> events = {{{kControlFd, POLLIN}, {child_signals_, POLLIN}}};
    Require(TEMP_FAILURE_RETRY(poll(events.data(), events.size(), milliseconds)) >= 0, "wait");
    stop_requested_ = events[0].revents != 0;

    signalfd_siginfo signal{};
    while (read(child_signals_, &signal, sizeof signal) > 0) continue;
    int status = 0;
    for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
      if (WIFSTOPPED(status)) continue;
      if (const auto step = running_.extract(pid)) NoteExit(step.mapped(), status);
    }
  }

  void NoteExit(int index, int status) {
    if (status == 0 && index != last() && !plan_.steps[index].service) return;
    // Of two endings at once, the earlier step's explains the other.
    if (ending_ && ending_->step < index) return;
    ending_ = WIFSIGNALED(status) ? Event{Kind::kSignalled, index, WTERMSIG(status)}
                                  : Event{Kind::kExited, index, WEXITSTATUS(status)};
  }

  const Plan& plan_;
  int child_signals_;
  std::map<pid_t, int> running_;
  std::optional<Event> ending_;
  bool stop_requested_ = false;
  bool report_is_fresh_ = false;
};

int KillEverythingElse() {
  kill(-1, SIGKILL);
  int killed = 0;
  while (TEMP_FAILURE_RETRY(waitpid(-1, nullptr, __WALL)) > 0) ++killed;
  return killed;
}

// A report that is not there, or is no regular file, is simply not collected.
void Collect(const Plan& plan) {
  const int from = open(plan.collect_from.c_str(), O_RDONLY | O_NONBLOCK);
  struct stat status{};
  if (fstat(from, &status) != 0 || !S_ISREG(status.st_mode)) return;
  const int to = open(plan.collect_to.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0644);
  if (sendfile(to, from, nullptr, kMostCollectedBytes) < 0) unlink(plan.collect_to.c_str());
}

int64_t Microseconds(const timeval& time) {
  return time.tv_sec * 1'000'000 + time.tv_usec;
}

void Main() {
  errno = EPERM;
  Require(getpid() == 1, "run outside a sandbox");
  Require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0, "tie the sandbox to bubblewrap");
  KeepDescriptorsFromChildren();
  VolunteerForTheOomKiller();
  Require(prctl(PR_SET_DUMPABLE, 0) == 0, "forbid tracing");
  const Plan plan = ReadPlan();
  Send({.kind = Kind::kHello}, open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC));

  Steps steps(plan);
  if (const std::optional<Event> ending = steps.Run()) Send(*ending);
  const int killed = KillEverythingElse();
  if (!plan.collect_to.empty()) unlink(plan.collect_to.c_str());
  if (steps.report_is_fresh()) Collect(plan);

  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  Send({.kind = Kind::kFinished,
        .code = killed,
        .cpu_microseconds = Microseconds(usage.ru_utime) + Microseconds(usage.ru_stime),
        .largest_process_bytes = usage.ru_maxrss * 1024});
}

}  // namespace
}  // namespace faultline::shim

int main() {
  faultline::shim::Main();
}
