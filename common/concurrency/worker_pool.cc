#include "common/concurrency/worker_pool.h"

#include <sys/resource.h>

#include <utility>

namespace faultline {

// On Linux, each thread has its own nice value, so getpriority and setpriority here apply only to
// the calling thread.
WorkerPool::WorkerPool(const Options& options)
    : options_(options), nice_value_(getpriority(PRIO_PROCESS, 0) + options.niceness) {}

WorkerPool::~WorkerPool() {
  std::vector<std::thread> threads;
  {
    const auto drained = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return queues_.empty(); };
    const absl::MutexLock lock(&mutex_, absl::Condition(&drained));
    stopping_ = true;
    wake_.SignalAll();
    threads.swap(threads_);
  }
  for (std::thread& thread : threads) thread.join();
}

void WorkerPool::Run(const std::string& key, std::function<void()> work) {
  const absl::MutexLock lock(&mutex_);
  const auto queue = queues_.try_emplace(key).first;
  queue->second.work.push_back(std::move(work));
  if (queue->second.scheduled == options_.max_threads_per_key) return;

  ++queue->second.scheduled;
  ready_.push_back(queue);
  if (ready_.size() > idle_ && threads_.size() < options_.max_threads) {
    threads_.emplace_back(&WorkerPool::Serve, this);
  }
  wake_.Signal();
}

void WorkerPool::Serve() {
  setpriority(PRIO_PROCESS, 0, nice_value_);
  const absl::MutexLock lock(&mutex_);
  while (!stopping_) {
    if (ready_.empty()) {
      ++idle_;
      wake_.Wait(&mutex_);
      --idle_;
      continue;
    }
    const Queues::iterator entry = ready_.front();
    ready_.pop_front();
    Queue& queue = entry->second;
    if (queue.work.empty()) {
      if (--queue.scheduled == 0) queues_.erase(entry);
      continue;
    }
    std::function<void()> work = std::move(queue.work.front());
    queue.work.pop_front();

    mutex_.Unlock();
    work();
    // Destroy the function's captures before taking the lock again.
    work = nullptr;
    mutex_.Lock();
    ready_.push_back(entry);
  }
}

}  // namespace faultline
