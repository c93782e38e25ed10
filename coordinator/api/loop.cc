#include "coordinator/api/loop.h"

namespace faultline::coordinator {

absl::StatusOr<Turned> TakeTurn(Core& core, Store& store, const std::vector<Event>& events,
                                const std::function<Moment()>& clock) {
  Turned turned;
  ASSIGN_OR_RETURN(turned.effects, core.Step(*store.Snapshot(), events, clock()));
  if (!turned.effects.writes.empty()) {
    const absl::Time start = clock().steady;
    RETURN_IF_ERROR(store.Commit(turned.effects.writes, Durability::kSynced));
    turned.commit_time = clock().steady - start;
  }
  for (const std::function<void()>& reply : turned.effects.replies) reply();
  return turned;
}

Loop::Loop(Core core, Store& store, Hooks hooks) : store_(store), hooks_(std::move(hooks)) {
  thread_ = std::thread([this, core = std::move(core)]() mutable {
    const absl::Status status = Run(std::move(core));
    Close();
    if (!status.ok()) hooks_.on_failure(status);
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
  while (const std::optional<std::vector<Event>> events = Drain(core.NextDeadline())) {
    ASSIGN_OR_RETURN(const Turned turned, TakeTurn(core, store_, *events, Now));
    hooks_.after_turn(turned.effects, turned.commit_time);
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
