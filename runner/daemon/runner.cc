#include "runner/daemon/runner.h"

#include <sched.h>

#include <algorithm>

#include "common/capabilities.h"
#include "common/clock.h"
#include "common/limits.h"
#include "common/logging.h"
#include "common/signals.h"
#include "common/text.h"
#include "runner/daemon/attempt.h"

namespace faultline::runner {
namespace {

constexpr absl::Duration kExchangeTimeout = absl::Seconds(25);
constexpr absl::Duration kLastExchangeTimeout = absl::Seconds(1);
constexpr absl::Duration kHealthCheckInterval = absl::Seconds(2);
constexpr absl::Duration kRetryPause = absl::Milliseconds(100);

// Keeps a request under the message size limit. The remaining completions go in the next request.
constexpr std::size_t kCompletionBytesPerRequest = 16 * kMebibyte;

auto Fields(const v1::LeaseId& lease) {
  return std::tuple(std::string_view(lease.tenant()), std::string_view(lease.job_id()),
                    lease.task(), lease.attempt(), lease.epoch());
}

bool IsPermanentRefusal(const absl::Status& status) {
  return absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
         absl::IsInvalidArgument(status) || absl::IsUnimplemented(status);
}

void LogAttempt(LogLevel level, const v1::LeaseId& lease, std::string_view message) {
  LogLine(level, message,
          {{"tenant", lease.tenant()},
           {"job", lease.job_id()},
           {"task", std::to_string(lease.task())},
           {"attempt", std::to_string(lease.attempt())}});
}

}  // namespace

Runner::Runner(std::string session_id, v1::RunnerProfile profile, CoordinatorClient& coordinator,
               Worker worker, HealthMonitor::Checks checks)
    : session_id_(std::move(session_id)),
      profile_(std::move(profile)),
      coordinator_(coordinator),
      worker_(std::move(worker)),
      health_(std::move(checks)) {}

absl::Status Runner::Run() {
  health_.CheckPeriodically();
  const std::jthread watch(std::bind_front(&Runner::WatchHealth, this));
  absl::Status status = Serve();
  ReturnAllLeases();
  return status;
}

absl::Status Runner::Ready() const {
  if (!connected_) return absl::UnavailableError("not connected to the coordinator");
  const std::string problem = health_.problem();
  return problem.empty() ? absl::OkStatus() : absl::UnavailableError(problem);
}

void Runner::WatchHealth(const std::stop_token& stop) {
  while (SleepFor(kHealthCheckInterval, stop)) {
    const bool was_healthy = health_.problem().empty();
    // If the host's health has changed, interrupt the long poll to tell the coordinator at once.
    if (health_.CheckPeriodically() == was_healthy) continue;
    const absl::MutexLock lock(&mutex_);
    exchange_outdated_.request_stop();
  }
}

void Runner::Drain() {
  const absl::MutexLock lock(&mutex_);
  draining_ = true;
  exchange_outdated_.request_stop();
}

void Runner::Quit() {
  quit_.request_stop();
}

absl::Status Runner::Serve() {
  while (std::optional<PendingExchange> exchange = NextExchange()) {
    std::stop_source cancel;
    const std::stop_callback on_outdated(exchange->outdated, [&] { cancel.request_stop(); });
    const std::stop_callback on_quit(quit_.get_token(), [&] { cancel.request_stop(); });

    const absl::Time sent = SteadyNow();
    auto response = coordinator_.Exchange(exchange->request, exchange->timeout, cancel.get_token());
    if (response.ok()) {
      if (!connected_.exchange(true)) Log(LogLevel::kInfo, "connected");
      Apply(exchange->request, *std::move(response), sent);
    } else if (IsPermanentRefusal(response.status())) {
      return response.status();
    } else if (!cancel.stop_requested()) {
      if (connected_.exchange(false)) {
        Log(LogLevel::kWarning, "{}; trying again", MessageOf(response.status()));
      }
      SleepFor(kRetryPause, quit_.get_token());
    }
  }
  return absl::OkStatus();
}

std::optional<Runner::PendingExchange> Runner::NextExchange() {
  const absl::MutexLock lock(&mutex_);
  slots_.remove_if([](const Slot& slot) { return slot.revoked && slot.completion; });
  if (quit_.stop_requested() || (draining_ && slots_.empty())) return std::nullopt;

  // Stop work whose lease has expired, since another runner may hold the task by now.
  for (Slot& slot : slots_) {
    if (slot.deadline <= SteadyNow()) slot.stop_work.request_stop();
  }
  return BuildExchange();
}

Runner::PendingExchange Runner::BuildExchange() {
  PendingExchange exchange = {.timeout = kExchangeTimeout};
  v1::ExchangeRequest& request = exchange.request;
  request.set_session_id(session_id_);
  request.set_problem(health_.problem());
  request.set_sequence(++sequence_);
  request.set_draining(draining_);
  if (profile_wanted_) *request.mutable_profile() = profile_;

  std::size_t bytes = 0;
  for (const Slot& slot : slots_) {
    if (slot.revoked) continue;
    if (slot.completion && bytes < kCompletionBytesPerRequest) {
      bytes += slot.completion->SpaceUsedLong();
      *request.add_completions() = *slot.completion;
      continue;
    }
    *request.add_running() = slot.lease;
    if (!slot.stop_work.stop_requested()) {
      exchange.timeout = std::min(exchange.timeout, slot.deadline - SteadyNow());
    }
  }

  // An exchange (the long poll to the coordinator) that reports finished tasks is not cancelled
  // when the runner has more news, since the coordinator answers it at once.
  exchange_outdated_ = std::stop_source();
  if (request.completions().empty()) exchange.outdated = exchange_outdated_.get_token();
  return exchange;
}

void Runner::Apply(const v1::ExchangeRequest& request, v1::ExchangeResponse response,
                   absl::Time sent) {
  const absl::MutexLock lock(&mutex_);
  const absl::Time deadline = sent + FromProto(response.lease_duration());
  profile_wanted_ = response.profile_wanted();

  for (const v1::Completion& completion : request.completions()) {
    const Slot* acknowledged = Find(completion.lease());
    slots_.remove_if([acknowledged](const Slot& slot) { return &slot == acknowledged; });
  }
  for (const v1::LeaseId& lease : request.running()) Find(lease)->deadline = deadline;
  for (const v1::LeaseId& lease : response.revoked()) {
    if (Slot* slot = Find(lease)) {
      slot->revoked = true;
      slot->stop_work.request_stop();
      slot->stop_everything.request_stop();
    }
  }
  for (v1::Grant& grant : *response.mutable_grants()) {
    if (Find(grant.lease()) == nullptr) Start(std::move(grant), deadline);
  }
}

void Runner::Start(v1::Grant grant, absl::Time deadline) {
  Slot& slot = slots_.emplace_back(Slot{.lease = grant.lease(), .deadline = deadline});
  const AttemptStopTokens stops = {slot.stop_work.get_token(), slot.stop_everything.get_token()};
  slot.thread = std::jthread([this, &slot, stops, grant = std::move(grant)]() mutable {
    LogAttempt(LogLevel::kInfo, grant.lease(), "started");
    v1::Completion completion = RunAttempt(std::move(grant), session_id_, profile_.dedicated(),
                                           worker_, coordinator_, stops);
    if (completion.has_decline()) {
      LogAttempt(LogLevel::kInfo, completion.lease(), "declined: " + completion.decline().reason());
    }
    if (completion.result().has_fault()) {
      LogAttempt(LogLevel::kWarning, completion.lease(), completion.result().fault());
      // A fault is an infrastructure error, which normally uses up one of the task's retries. If
      // the host turns out to be unhealthy, the task is returned without a result, which does not.
      if (!health_.CheckAfterFault()) completion.clear_result();
    }
    LogAttempt(LogLevel::kInfo, completion.lease(),
               completion.has_result() ? "ended" : "ended without a result");
    const absl::MutexLock lock(&mutex_);
    slot.completion = std::move(completion);
    exchange_outdated_.request_stop();
  });
}

Runner::Slot* Runner::Find(const v1::LeaseId& lease) {
  const auto found = std::ranges::find_if(
      slots_, [&lease](const Slot& slot) { return Fields(slot.lease) == Fields(lease); });
  return found == slots_.end() ? nullptr : &*found;
}

void Runner::ReturnAllLeases() {
  const auto all_ended = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return std::ranges::all_of(slots_,
                               [](const Slot& slot) { return slot.completion.has_value(); });
  };
  v1::ExchangeRequest last_request;
  {
    const absl::MutexLock lock(&mutex_);
    for (Slot& slot : slots_) {
      slot.stop_work.request_stop();
      slot.stop_everything.request_stop();
    }
    mutex_.Await(absl::Condition(&all_ended));
    draining_ = true;
    last_request = BuildExchange().request;
    slots_.clear();
  }
  // The request is sent even if the runner holds no lease, since the coordinator may have granted
  // one in a response that never arrived. If the request is lost, the leases expire.
  coordinator_.Exchange(last_request, kLastExchangeTimeout, {}).IgnoreError();
}

v1::RunnerProfile MakeProfile(uint32_t slots, const std::vector<std::string>& toolchains) {
  v1::RunnerProfile profile;
  profile.set_slots(slots);
  for (std::string& known : KnownCapabilities()) profile.add_capabilities(std::move(known));
  for (const std::string& toolchain : toolchains) {
    profile.add_capabilities(ToolchainCapability(EscapeBytes(toolchain)));
  }
  return profile;
}

uint32_t DefaultSlots() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

}  // namespace faultline::runner
