// Cleans up after runs in the background.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace faultline::runner {

// Destroys objects on a background thread, so that no result waits for an unmount, which syncs the
// disk, or for the removal of a large scratch folder. Thread-safe.
class BackgroundDeleter {
 public:
  BackgroundDeleter();
  // Waits until every queued object has been destroyed.
  ~BackgroundDeleter() = default;

  // Queues the object for destruction. Blocks only while the queue is full.
  void DeleteLater(std::shared_ptr<void> resources);

 private:
  void Work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::shared_ptr<void>> backlog_;
  std::jthread thread_;
};

}  // namespace faultline::runner
