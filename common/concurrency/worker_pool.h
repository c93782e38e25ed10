// A thread pool that is shared fairly between keys, such as tenants.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace faultline {

// Runs work on threads that are started on demand. Each key has its own queue and a limit on
// threads, and keys are served round-robin. Queues are unbounded, so the caller must limit them.
// Thread-safe.
class WorkerPool {
 public:
  struct Options {
    std::size_t max_threads;
    std::size_t max_threads_per_key;
    // The workers' nice value, relative to the thread that creates the pool.
    int niceness = 0;
  };

  explicit WorkerPool(const Options& options);

  // Waits for all running and queued work.
  ~WorkerPool();

  void Run(const std::string& key, std::function<void()> work);

 private:
  struct Queue {
    std::deque<std::function<void()>> work;
    // The number of threads that are serving this queue, plus its entries in `ready_`.
    std::size_t scheduled = 0;
  };
  using Queues = std::map<std::string, Queue>;

  void Serve();

  const Options options_;
  const int nice_value_;

  absl::Mutex mutex_;
  absl::CondVar wake_;
  Queues queues_ ABSL_GUARDED_BY(mutex_);
  // Queues that are waiting for a thread. A queue appears once for each thread that it may get.
  std::deque<Queues::iterator> ready_ ABSL_GUARDED_BY(mutex_);
  std::size_t idle_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> threads_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline
