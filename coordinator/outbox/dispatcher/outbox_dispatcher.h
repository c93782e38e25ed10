#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "coordinator/loop/loop.h"
#include "coordinator/outbox/dispatcher/lane_scheduler.h"
#include "coordinator/outbox/outbox.h"

namespace faultline::coordinator {

// The threads that empty the outbox. The store says what is due; memory holds only when to look.
// Thread-safe.
class OutboxDispatcher {
 public:
  explicit OutboxDispatcher(const Store& store) : store_(store) {}
  ~OutboxDispatcher() { Stop(); }

  // Begins with what an earlier process left. `channels` are by name.
  void Start(std::map<std::string, Sender> channels, Loop& loop);

  // Must be told of every batch, once it is committed.
  void OnCommit(const Writes& writes);

  // Waits until nothing is due or under way. False if the timeout came first.
  bool Drain(absl::Duration timeout);

  // Interrupts the attempts that are under way, and books their receipts if the loop still runs.
  void Stop();

 private:
  static constexpr int kWorkers = 16;
  static constexpr int kWorkersPerTenant = 4;

  void WakeAll(const std::string& prefix);
  void Work();

  // Nothing once the courier should stop.
  std::optional<std::string> AwaitLane();

  // Makes an attempt if one is due. Returns how long the lane may then rest.
  absl::StatusOr<absl::Duration> Serve(const std::string& lane);

  const Store& store_;
  std::map<std::string, Sender> channels_;
  Loop* loop_ = nullptr;

  absl::Mutex mutex_;
  absl::CondVar changed_;
  LaneScheduler scheduler_ ABSL_GUARDED_BY(mutex_){kWorkersPerTenant};

  std::stop_source stop_;
  std::vector<std::jthread> workers_;
};

}  // namespace faultline::coordinator
