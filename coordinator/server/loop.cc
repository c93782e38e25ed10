#include "coordinator/server/loop.h"

#include "common/logging.h"

namespace faultline::coordinator {

Loop::Loop(Core core, Store& store, Watchers& watchers,
           std::function<void(absl::Status)> on_failure)
    : store_(store), watchers_(watchers) {
  thread_ =
      std::thread([this, core = std::move(core), on_failure = std::move(on_failure)]() mutable {
        const absl::Status status = Run(std::move(core));
        Close();
        if (!status.ok()) on_failure(status);
      });
}

void Loop::Post(Event event) {
  const absl::MutexLock lock(&mutex_);
  if (!closed_) events_.push_back(std::move(event));
}

void Loop::Stop() {
  Close();
  if (thread_.joinable()) thread_.join();
}

absl::Status Loop::Run(Core core) {
  while (std::optional<std::vector<Event>> events = Drain(core.NextDeadline())) {
    ASSIGN_OR_RETURN(const Effects effects, core.Step(store_, *std::move(events), Now()));
    if (!effects.writes.empty()) {
      RETURN_IF_ERROR(store_.Commit(effects.writes, Durability::kSynced));
    }
    for (const std::function<void()>& reply : effects.replies) reply();
    watchers_.Notify(effects.changed_jobs);
    for (const std::string& note : effects.notes) LogLine(LogLevel::kInfo, note);
  }
  return absl::OkStatus();
}

std::optional<std::vector<Event>> Loop::Drain(absl::Time deadline) {
  const auto ready = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return closed_ || !events_.empty();
  };
  const absl::MutexLock lock(&mutex_);
  mutex_.AwaitWithTimeout(absl::Condition(&ready), deadline - SteadyNow());
  if (closed_) return std::nullopt;
  return std::exchange(events_, {});
}

void Loop::Close() {
  // Dropping an event answers its caller, so it happens outside the lock.
  std::vector<Event> dropped;
  const absl::MutexLock lock(&mutex_);
  closed_ = true;
  dropped.swap(events_);
}

}  // namespace faultline::coordinator
