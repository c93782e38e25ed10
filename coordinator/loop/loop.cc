#include "coordinator/loop/loop.h"

#include "coordinator/loop/step_meter.h"

namespace faultline::coordinator {

absl::StatusOr<StepResult> RunStep(Core& core, Store& store, const std::vector<Event>& events,
                                   const std::function<Moment()>& clock) {
  StepResult turned;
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

void Loop::Post(Event event, const std::string& tenant) {
  const absl::MutexLock lock(&mutex_);
  if (closed_) return;
  queue_.Push(tenant, std::move(event), SteadyNow());
  posted_.Signal();
}

void Loop::Stop() {
  Close();
  if (thread_.joinable()) thread_.join();
}

absl::Status Loop::Run(Core core) {
  while (std::optional<std::vector<FairQueue::Lane>> lanes = Drain(core.NextDeadline())) {
    RETURN_IF_ERROR(Serve(core, *std::move(lanes)));
  }
  return absl::OkStatus();
}

std::optional<std::vector<FairQueue::Lane>> Loop::Drain(absl::Time deadline) {
  const absl::MutexLock lock(&mutex_);
  while (!closed_) {
    const absl::Time now = SteadyNow();
    const absl::Time next = std::min(deadline, queue_.NextTime());
    if (next <= now) return queue_.Take(now);
    posted_.WaitWithTimeout(&mutex_, next - now);
  }
  return std::nullopt;
}

absl::Status Loop::Serve(Core& core, std::vector<FairQueue::Lane> lanes) {
  StepMeter meter;
  const Event run_lanes = [&](Turn& turn) {
    for (FairQueue::Lane& lane : lanes) {
      for (bool in_slice = true; in_slice && !lane.events.empty(); lane.events.pop_front()) {
        RunIsolated(turn.batch, [&] { return lane.events.front().event(turn); });
        // An event that met a failing store may have left the core's memory half changed.
        RETURN_IF_ERROR(turn.batch.store_status());
        in_slice = meter.Lap(lane.tenant) < lane.time_slice;
      }
    }
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(const StepResult turned, RunStep(core, store_, {run_lanes}, Now));
  for (const BackgroundWork& work : turned.effects.background) {
    background_.Run(work.tenant, [this, work] { Post(work.run(), work.tenant); });
  }
  hooks_.after_step(turned.effects, turned.commit_time);

  const std::map<std::string, absl::Duration> spent =
      std::move(meter).Finish(turned.effects.writes);
  const absl::Time now = SteadyNow();
  const absl::MutexLock lock(&mutex_);
  for (const auto& [tenant, time] : spent) queue_.Charge(tenant, time, now);
  for (FairQueue::Lane& lane : lanes) queue_.PutBack(std::move(lane));
  return absl::OkStatus();
}

void Loop::Close() {
  // Dropping an event answers its caller, so it happens outside the lock.
  FairQueue dropped;
  const absl::MutexLock lock(&mutex_);
  closed_ = true;
  std::swap(dropped, queue_);
  posted_.Signal();
}

}  // namespace faultline::coordinator
