// The shim, which is the first process of every sandbox. It starts the commands (steps) that the
// runner lists in a Plan, and reports how they ended. It can also observe the last step: record the
// programs and paths that it uses in a trace.
//
// The code under test cannot alter that report: the kernel delivers no signal to the shim from
// inside its PID namespace, the shim cannot be traced, and its socket is not inherited. When the
// shim exits for any reason, the kernel kills every other process of the sandbox.

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "runner/sandbox/shim/collector.h"
#include "runner/sandbox/shim/control.h"
#include "runner/sandbox/shim/descriptor.h"
#include "runner/sandbox/shim/observer.h"
#include "runner/sandbox/shim/protocol.h"
#include "runner/sandbox/shim/step_process.h"
#include "runner/trace/trace_codec.h"

namespace faultline::shim {
namespace {

using Kind = Event::Kind;

constexpr int kPortPollMilliseconds = 10;

void KeepDescriptorsFromChildren() {
  for (const int fd : OpenDescriptors()) {
    Require(fcntl(fd, F_SETFD, FD_CLOEXEC) == 0, "guard a descriptor");
  }
}

// Makes the OOM killer choose the sandbox before the runner. Child processes inherit the score.
void RaiseOomScore() {
  const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  dprintf(score, "1000");
  close(score);
}

template <typename Address>
bool Accepts(int family, const Address& address) {
  const int fd = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const timeval connect_timeout = {.tv_usec = 100'000};
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &connect_timeout, sizeof connect_timeout);
  // On loopback, a connect times out only if a listener exists and its backlog is full.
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

// Starts the steps of a plan in order, and waits until the plan ends: a step fails, the last step
// exits, or a service exits. A service is a step that must keep running in the background, such as
// a database.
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

  // Runs the steps. Returns the termination event, or nullopt if the runner asked to stop.
  std::optional<Event> Run() {
    for (int index = 0; index <= last() && !finished(); ++index) {
      const Step& step = plan_.steps[index];
      if (index == last() && !plan_.collect_from.empty()) {
        collector_.emplace(step.directory, plan_.collect_from);
      }
      const pid_t pid = Start(index);
      while (!finished() && (step.service ? !IsUp(step) : running_.contains(pid))) {
        Wait(step.service ? kPortPollMilliseconds : -1);
      }
    }
    // If the last step ended, check that the services are still up. A dying service may have closed
    // its port without having exited yet.
    for (int index = 0; index < last() && termination_ && termination_->step == last(); ++index) {
      if (!IsUp(plan_.steps[index])) termination_ = {.kind = Kind::kPortClosed, .step = index};
    }
    return termination_;
  }

  // Returns nullopt if the last step was not observed.
  std::optional<runner::Trace> FinishTrace() {
    if (!observer_) return std::nullopt;
    return observer_->Finish();
  }

  // Returns nullopt unless the last step was reached and has files to collect.
  const std::optional<Collector>& collector() const { return collector_; }

 private:
  int last() const { return static_cast<int>(plan_.steps.size()) - 1; }
  bool finished() const { return termination_ || stop_requested_; }

  pid_t Start(int index) {
    Send({.kind = Kind::kStarted, .step = index});
    StepProcess process =
        StartStep(plan_, plan_.steps[index], index == last() && !plan_.observed_folder.empty());
    if (process.listener.valid()) {
      observer_.emplace(std::move(process.listener), plan_.observed_folder);
      ServeUntilReadable(process.channel);
    }
    termination_ = AwaitStartFailure(process);
    if (termination_) termination_->step = index;
    running_[process.pid] = index;
    return process.pid;
  }

  // An observed process waits at each watched system call until the observer answers. This keeps
  // answering until `channel` tells whether the step's program could be started.
  void ServeUntilReadable(const Descriptor& channel) {
    std::array<pollfd, 2> events = {{{channel.get(), POLLIN}, {observer_->listener_fd(), POLLIN}}};
    while (events[0].revents == 0) {
      Require(TEMP_FAILURE_RETRY(poll(events.data(), events.size(), -1)) >= 0, "wait");
      if ((events[1].revents & POLLIN) != 0) observer_->Serve();
    }
  }

  void Wait(int milliseconds) {
    std::array<pollfd, 4> events = {{{observer_ ? observer_->listener_fd() : -1, POLLIN},
                                     {observer_ ? observer_->ended_fd() : -1, POLLIN},
                                     {child_signals_, POLLIN},
                                     {kControlFd, POLLIN}}};
    Require(TEMP_FAILURE_RETRY(poll(events.data(), events.size(), milliseconds)) >= 0, "wait");
    const auto& [calls, ended_programs, children, control] = events;
    if ((calls.revents & POLLIN) != 0) observer_->Serve();
    if (ended_programs.revents != 0) observer_->CollectEnded();
    if (children.revents != 0) Reap();
    stop_requested_ = control.revents != 0;
  }

  void Reap() {
    signalfd_siginfo signal{};
    while (read(child_signals_, &signal, sizeof signal) > 0) continue;
    int status = 0;
    for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
      if (observer_) observer_->HandleWaitStatus(pid, status);
      if (WIFSTOPPED(status)) continue;
      if (const auto step = running_.extract(pid)) RecordExit(step.mapped(), status);
    }
  }

  void RecordExit(int index, int status) {
    if (status == 0 && index != last() && !plan_.steps[index].service) return;
    // If two steps end at once, report the earlier step, whose end probably caused the other's.
    if (termination_ && termination_->step < index) return;
    termination_ = WIFSIGNALED(status) ? Event{Kind::kSignalled, index, WTERMSIG(status)}
                                       : Event{Kind::kExited, index, WEXITSTATUS(status)};
  }

  const Plan& plan_;
  int child_signals_;
  std::map<pid_t, int> running_;
  std::optional<Observer> observer_;
  std::optional<Collector> collector_;
  std::optional<Event> termination_;
  bool stop_requested_ = false;
};

int KillEverythingElse() {
  kill(-1, SIGKILL);
  // A set is used because waitpid can report a traced process twice.
  std::set<pid_t> killed;
  for (pid_t pid = 0; (pid = waitpid(-1, nullptr, __WALL)) > 0;) killed.insert(pid);
  return static_cast<int>(killed.size());
}

// Writes the trace to a file in memory. If that fails, the runner treats the trace as incomplete.
Descriptor WriteToMemory(const runner::Trace& trace) {
  const std::string bytes = runner::EncodeTrace(trace);
  Descriptor file(memfd_create("trace", MFD_CLOEXEC));
  if (write(file.get(), bytes.data(), bytes.size()) < 0) return {};
  return file;
}

int64_t Microseconds(const timeval& time) {
  return time.tv_sec * 1'000'000 + time.tv_usec;
}

void Main() {
  // Require reports errno, which getpid does not set.
  errno = EPERM;
  Require(getpid() == 1, "run outside a sandbox");
  Require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0, "tie the sandbox to bubblewrap");
  KeepDescriptorsFromChildren();
  RaiseOomScore();
  Require(prctl(PR_SET_DUMPABLE, 0) == 0, "forbid tracing");
  const Plan plan = ReadPlan();
  Send({.kind = Kind::kHello}, open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC));

  Steps steps(plan);
  if (const std::optional<Event> termination = steps.Run()) Send(*termination);
  const std::optional<runner::Trace> trace = steps.FinishTrace();
  const int killed = KillEverythingElse();
  // The collector packs the step's test reports into this file. Remove anything that the test left
  // in its place.
  if (!plan.collect_to.empty()) unlink(plan.collect_to.c_str());
  if (steps.collector()) steps.collector()->CollectTo(plan.collect_to);

  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const Descriptor trace_file = trace ? WriteToMemory(*trace) : Descriptor();
  Send({.kind = Kind::kFinished,
        .code = killed,
        .cpu_microseconds = Microseconds(usage.ru_utime) + Microseconds(usage.ru_stime),
        .largest_process_bytes = usage.ru_maxrss * 1024},
       trace_file.get());
}

}  // namespace
}  // namespace faultline::shim

int main() {
  faultline::shim::Main();
}
