#include "coordinator/api/background_threads.h"

#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace faultline::coordinator {
namespace {

constexpr std::size_t kMaxBackgroundThreads = 32;
constexpr int kBackgroundNiceness = 5;

}  // namespace

BackgroundThreads::~BackgroundThreads() {
  const absl::MutexLock lock(&mutex_);
  closed_ = true;
}

void BackgroundThreads::Run(std::function<void()> work) {
  const absl::MutexLock lock(&mutex_);
  waiting_.push_back(std::move(work));
  if (busy_ + waiting_.size() > threads_.size() && threads_.size() < kMaxBackgroundThreads) {
    threads_.emplace_back([this] { Serve(); });
  }
}

void BackgroundThreads::Serve() {
  // On Linux each thread has its own priority.
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + kBackgroundNiceness);
  const auto ready = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return closed_ || !waiting_.empty();
  };
  while (true) {
    std::function<void()> work;
    {
      const absl::MutexLock lock(&mutex_, absl::Condition(&ready));
      if (closed_) return;
      work = std::move(waiting_.front());
      waiting_.pop_front();
      ++busy_;
    }
    work();
    const absl::MutexLock lock(&mutex_);
    --busy_;
  }
}

}  // namespace faultline::coordinator
