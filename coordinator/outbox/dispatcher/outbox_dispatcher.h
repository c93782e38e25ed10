// Sends the entries of the outbox, the stored queue of outgoing work such as notifications.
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

// Runs the threads that send the outbox's entries and record the results through the event loop.
// The outbox is divided into lanes, each a queue for one destination. The store alone determines
// which entries are due. This object remembers only when to read each lane again. Thread-safe.
class OutboxDispatcher {
 public:
  explicit OutboxDispatcher(const Store& store) : store_(store) {}
  ~OutboxDispatcher() { Stop(); }

  // Starts sending, including the entries that an earlier process left. `channels` maps each
  // channel's name to its sender.
  void Start(std::map<std::string, Sender> channels, Loop& loop);

  // Must be called with the writes of every batch, after the batch is committed.
  void OnCommit(const Writes& writes);

  // Waits until no entry is due or being sent. Returns false on timeout.
  bool Drain(absl::Duration timeout);

  // Interrupts the attempts in progress, and records their results if the loop is still running.
  void Stop();

 private:
  static constexpr int kWorkers = 16;
  static constexpr int kWorkersPerTenant = 4;

  // Makes every stored lane whose key has the prefix ready to be read again at once.
  void WakeAll(const std::string& prefix);
  void RunWorker();

  // Blocks until a lane is ready, and takes it. Returns nullopt after Stop.
  std::optional<std::string> AwaitLane();

  // Tries to send the lane's next entry, if it is due. Returns how long to wait before reading the
  // lane again.
  absl::StatusOr<absl::Duration> ProcessLane(const std::string& lane);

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
