#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace faultline::runner {

// Destroys objects on a thread of its own. Taking down an overlay syncs the disk beneath it, and a
// scratch folder can hold many files; no result should wait for either. Thread-safe.
class BackgroundDeleter {
 public:
  BackgroundDeleter();
  // Finishes the backlog.
  ~BackgroundDeleter() = default;

  // Waits only if the backlog is long.
  void DeleteLater(std::shared_ptr<void> resources);

 private:
  void Work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::shared_ptr<void>> backlog_;
  std::jthread thread_;
};

}  // namespace faultline::runner
