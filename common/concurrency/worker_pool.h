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

// Runs work on threads that are started as they are needed. Each key has a queue and a bounded
// number of the threads, and keys take turns. The caller bounds the queues. Thread-safe.
class WorkerPool {
 public:
  struct Options {
    std::size_t max_threads;
    std::size_t max_threads_per_key;
    // How much nicer the threads are than the one that makes the pool.
    int niceness = 0;
  };

  explicit WorkerPool(const Options& options);

  // Waits for all work, queued work too.
  ~WorkerPool();

  void Run(const std::string& key, std::function<void()> work);

 private:
  struct Queue {
    std::deque<std::function<void()>> work;
    // How many threads serve it or are about to.
    std::size_t turns = 0;
  };
  using Queues = std::map<std::string, Queue>;

  void Serve();

  const Options options_;
  const int nice_value_;

  absl::Mutex mutex_;
  absl::CondVar wake_;
  Queues queues_ ABSL_GUARDED_BY(mutex_);
  // Turns that wait for a thread.
  std::deque<Queues::iterator> ready_ ABSL_GUARDED_BY(mutex_);
  std::size_t idle_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> threads_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline
