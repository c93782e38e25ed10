#include "runner/sandbox/supervisor.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "common/clock.h"
#include "common/text.h"
#include "runner/sandbox/shim/descriptor.h"
#include "runner/sandbox/shim/protocol.h"
#include "runner/trace/trace_codec.h"

namespace faultline::runner {
namespace {

using shim::Event;

// The time allowed for a sandbox to start, or to shut down when told to.
constexpr absl::Duration kShimTimeout = absl::Minutes(2);

// Reads the trace (the programs and paths used) that the shim, the sandbox's first process, sent.
// Returns an incomplete trace if it cannot be read.
Trace ReadTrace(const shim::Descriptor& file) {
  if (!file.valid()) return {};
  const std::string bytes = ReadFile(fmt::format("/proc/self/fd/{}", file.get())).value_or("");
  return DecodeTrace(bytes).value_or(Trace());
}

bool IsReadable(const Fd& fd) {
  pollfd event = {.fd = fd.get(), .events = POLLIN};
  return TEMP_FAILURE_RETRY(poll(&event, 1, 0)) > 0;
}

Termination TerminationOf(const Event& event, const Step& step) {
  const std::string why = std::generic_category().message(event.code);
  switch (event.kind) {
    case Event::Kind::kExited:
      return {.kind = Termination::Kind::kExited, .code = event.code};
    case Event::Kind::kSignalled:
      return {.kind = Termination::Kind::kSignalled, .code = event.code};
    case Event::Kind::kPortClosed:
      return {.detail = fmt::format("port {} was closed", step.port)};
    case Event::Kind::kNoDirectory:
      return {.detail = fmt::format("cannot enter {}: {}", step.directory.string(), why),
              .no_directory = true};
    default:
      return {.detail = event.code == ENOENT
                            ? fmt::format("{} was not found in the sandbox", step.argv[0])
                            : fmt::format("{} cannot be executed: {}", step.argv[0], why)};
  }
}

// The event loop behind Supervise.
class Supervisor {
 public:
  Supervisor(const SandboxSpec& spec, StartedSandbox& started, Watchdog& watchdog)
      : spec_(spec), started_(started), watchdog_(watchdog), starts_(spec.steps.size()) {}

  absl::StatusOr<SandboxResult> Run(const std::stop_token& stop) {
    const StopFd stopped(stop);
    while (!finished_) {
      Wait(stopped);
      if (IsReadable(started_.control)) {
        RETURN_IF_ERROR(HandleMessage());
      } else if (SteadyNow() >= shim_deadline_) {
        started_.bubblewrap.Signal(SIGKILL);
        return Fault("the sandbox did not respond within {}", HumanDuration(kShimTimeout));
      } else if (!shutting_down_) {
        watchdog_termination_ = watchdog_.Check();
        if (watchdog_termination_ || stop.stop_requested()) BeginShutdown();
      }
    }
    for (std::size_t step = 0; step < started_.outputs.size(); ++step) {
      while (IsReadable(started_.outputs[step])) Forward(step);
    }
    if (stop.stop_requested()) return absl::CancelledError("stopped");
    return MakeResult();
  }

 private:
  // Waits for output, an event, a stop request or the next check, and forwards any output.
  void Wait(const StopFd& stopped) {
    std::vector<pollfd> events;
    events.reserve(started_.outputs.size() + 2);
    for (const Fd& output : started_.outputs) events.push_back({output.get(), POLLIN});
    events.push_back({started_.control.get(), POLLIN});
    absl::Time until = shim_deadline_;
    if (!shutting_down_) {
      events.push_back({stopped.get(), POLLIN});
      until = std::min(until, watchdog_.next_check());
    }
    poll(events.data(), events.size(), PollTimeout(until - SteadyNow()));
    for (std::size_t step = 0; step < started_.outputs.size(); ++step) {
      if (events[step].revents != 0) Forward(step);
    }
  }

  void Forward(std::size_t step) {
    std::array<char, 1 << 16> buffer;
    Fd& output = started_.outputs[step];
    const ssize_t size = TEMP_FAILURE_RETRY(read(output.get(), buffer.data(), buffer.size()));
    if (size <= 0) return output.Close();
    watchdog_.CountOutput(size);
    if (const auto& take = spec_.steps[step].output) take(std::string_view(buffer.data(), size));
  }

  absl::Status HandleMessage() {
    Event event;
    shim::Descriptor attachment;
    if (!shim::ReceiveMessage(started_.control.get(), &event, sizeof event, attachment)) {
      return ShimFailure();
    }
    switch (event.kind) {
      case Event::Kind::kHello:
        proc_ = std::move(attachment);
        if (!proc_.valid()) return Fault("the sandbox's processes cannot be watched");
        if (!shutting_down_) shim_deadline_ = absl::InfiniteFuture();
        break;
      case Event::Kind::kStarted:
        if (!shutting_down_) step_ = event.step;
        starts_[event.step] = event.steady_nanoseconds;
        watchdog_.StartStep(spec_.steps[event.step], fmt::format("/proc/self/fd/{}", proc_.get()));
        break;
      case Event::Kind::kFinished:
        finished_ = event;
        trace_ = ReadTrace(attachment);
        break;
      default:
        ended_ = event;
        BeginShutdown();
    }
    return absl::OkStatus();
  }

  void BeginShutdown() {
    shutdown(started_.control.get(), SHUT_WR);
    shutting_down_ = true;
    shim_deadline_ = SteadyNow() + kShimTimeout;
  }

  absl::Status ShimFailure() {
    const std::optional<int> exit_code = started_.bubblewrap.Wait(kShimTimeout);
    const std::string diagnostics = exit_code ? ReadAll(started_.diagnostics).value_or("") : "";
    if (!diagnostics.empty()) return Fault("the sandbox failed: {}", Trim(diagnostics));
    return Fault("the sandbox ended without a report, with status {}", exit_code.value_or(-1));
  }

  SandboxResult MakeResult() {
    const Event& last = ended_ && !watchdog_termination_ ? *ended_ : *finished_;
    if (ended_ && !watchdog_termination_) step_ = ended_->step;
    const std::optional<Termination> capped =
        watchdog_.CheckFinished(finished_->code, finished_->largest_process_bytes);
    return {.step = step_,
            .termination = capped.value_or(
                watchdog_termination_.value_or(TerminationOf(last, spec_.steps[step_]))),
            .duration = absl::Nanoseconds(last.steady_nanoseconds - starts_[step_]),
            .cpu_time = absl::Microseconds(finished_->cpu_microseconds),
            .peak_memory_bytes = watchdog_.peak_memory_bytes(),
            .trace = std::move(trace_)};
  }

  const SandboxSpec& spec_;
  StartedSandbox& started_;
  Watchdog& watchdog_;

  shim::Descriptor proc_;
  std::size_t step_ = 0;
  std::vector<int64_t> starts_;
  bool shutting_down_ = false;
  absl::Time shim_deadline_ = SteadyNow() + kShimTimeout;

  // The termination that the watchdog imposed. `ended_` is the one that the shim reported.
  std::optional<Termination> watchdog_termination_;
  std::optional<Event> ended_;
  std::optional<Event> finished_;
  Trace trace_;
};

}  // namespace

absl::StatusOr<SandboxResult> Supervise(const SandboxSpec& spec, StartedSandbox& started,
                                        Watchdog& watchdog, const std::stop_token& stop) {
  return Supervisor(spec, started, watchdog).Run(stop);
}

}  // namespace faultline::runner
