#include "coordinator/outbox/dispatcher/outbox_dispatcher.h"

#include <algorithm>
#include <limits>

#include "common/ids.h"
#include "common/logging.h"
#include "coordinator/outbox/keys.h"

namespace faultline::coordinator {
namespace {

// A waiting lane (one queue of the outbox) is read at least this often. Retries are due by the wall
// clock, which can jump or pass while the machine is suspended.
constexpr absl::Duration kMaxLaneWait = absl::Minutes(1);

double Jitter() {
  return static_cast<double>(RandomNumber()) /
         static_cast<double>(std::numeric_limits<uint64_t>::max());
}

void LogFailure(const Delivery& delivery, const DeliveryResult& result) {
  const bool retried = result.outcome == DeliveryResult::Outcome::kRetry && !delivery.last_attempt;
  LogLine(LogLevel::kWarning,
          fmt::format("a delivery {}: {}", retried ? "will be retried" : "was given up",
                      result.problem),
          {{"tenant", delivery.lane.tenant},
           {"channel", delivery.lane.channel},
           {"attempt", std::to_string(delivery.attempt)}});
}

}  // namespace

void OutboxDispatcher::Start(std::map<std::string, Sender> channels, Loop& loop) {
  channels_ = std::move(channels);
  loop_ = &loop;
  WakeAll(keys::kAllLanes);
  workers_.reserve(kWorkers);
  for (int i = 0; i < kWorkers; ++i) workers_.emplace_back([this] { RunWorker(); });
}

void OutboxDispatcher::OnCommit(const Writes& writes) {
  const auto for_each_key = [&writes](const std::string& prefix, const auto& visit) {
    for (auto write = writes.lower_bound(prefix);
         write != writes.end() && write->first.starts_with(prefix); ++write) {
      visit(write->first);
    }
  };
  for_each_key(keys::kAllLanes, [this](const std::string& lane) {
    const absl::MutexLock lock(&mutex_);
    scheduler_.Wake(lane);
    changed_.SignalAll();
  });
  // A write to a tenant's record may have ended its suspension, so its lanes are read again.
  for_each_key(keys::kAllTenants,
               [this](const std::string& key) { WakeAll(keys::Lanes(keys::TenantIn(key))); });
}

bool OutboxDispatcher::Drain(absl::Duration timeout) {
  const absl::Time deadline = SteadyNow() + timeout;
  // The event loop replies to a call before it calls OnCommit. So run an empty operation through
  // the loop first. Once that is done, OnCommit has seen every call that was answered before Drain
  // began.
  if (!loop_->Apply([](Batch& /*batch*/) { return absl::OkStatus(); }).ok()) return false;
  const absl::MutexLock lock(&mutex_);
  while (!scheduler_.IsIdle(SteadyNow())) {
    if (SteadyNow() >= deadline) return false;
    changed_.WaitWithTimeout(&mutex_, deadline - SteadyNow());
  }
  return true;
}

void OutboxDispatcher::Stop() {
  {
    const absl::MutexLock lock(&mutex_);
    stop_.request_stop();
    changed_.SignalAll();
  }
  workers_.clear();
}

void OutboxDispatcher::WakeAll(const std::string& prefix) {
  const absl::MutexLock lock(&mutex_);
  const auto wake = [this](std::string_view lane, std::string_view /*value*/)
                        ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
                          scheduler_.Wake(std::string(lane));
                          return true;
                        };
  const absl::Status status = store_.Scan({.prefix = prefix}, wake);
  if (!status.ok()) Log(LogLevel::kError, "cannot read the outbox: {}", MessageOf(status));
  changed_.SignalAll();
}

void OutboxDispatcher::RunWorker() {
  while (const std::optional<std::string> lane = AwaitLane()) {
    const absl::StatusOr<absl::Duration> wait = ProcessLane(*lane);
    if (!wait.ok())
      Log(LogLevel::kError, "cannot process a lane of the outbox: {}", MessageOf(wait.status()));
    const absl::MutexLock lock(&mutex_);
    scheduler_.Release(*lane, SteadyNow() + wait.value_or(kMaxLaneWait));
    changed_.SignalAll();
  }
}

std::optional<std::string> OutboxDispatcher::AwaitLane() {
  const absl::MutexLock lock(&mutex_);
  while (!stop_.stop_requested()) {
    if (std::optional<std::string> lane = scheduler_.Take(SteadyNow())) return lane;
    changed_.WaitWithTimeout(&mutex_, scheduler_.NextDeadline() - SteadyNow());
  }
  return std::nullopt;
}

absl::StatusOr<absl::Duration> OutboxDispatcher::ProcessLane(const std::string& lane) {
  const std::unique_ptr<Reader> snapshot = store_.Snapshot();
  ASSIGN_OR_RETURN(const std::optional<NextDelivery> next, PeekLane(*snapshot, lane, Now().wall));
  if (!next) return absl::InfiniteDuration();
  if (next->wait > absl::ZeroDuration()) return std::min(next->wait, kMaxLaneWait);

  Delivery delivery = next->delivery;
  const auto channel = channels_.find(delivery.lane.channel);
  const DeliveryResult result = channel == channels_.end()
                                    ? DeliveryResult::Retry("this coordinator has no such channel")
                                    : channel->second(delivery, *snapshot, stop_.get_token());
  // An attempt that Stop interrupted says nothing about the receiver, so it must not count as the
  // last attempt, after which the entry would be given up.
  if (stop_.stop_requested()) delivery.last_attempt = false;
  if (result.outcome != DeliveryResult::Outcome::kDone) LogFailure(delivery, result);
  const double jitter = Jitter();
  return loop_->Ask<absl::Duration>([&](Batch& batch) -> absl::StatusOr<absl::Duration> {
    RETURN_IF_ERROR(RecordDeliveryResult(delivery, result, jitter, batch));
    return absl::ZeroDuration();
  });
}

}  // namespace faultline::coordinator
