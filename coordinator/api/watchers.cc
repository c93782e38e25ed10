#include "coordinator/api/watchers.h"

#include <utility>

namespace faultline::coordinator {

Watchers::Watch::Watch(Watchers& watchers, const JobId& job) : watchers_(watchers) {
  const absl::MutexLock lock(&watchers_.mutex_);
  entry_ = watchers_.watches_.emplace(job, this);
}

Watchers::Watch::~Watch() {
  const absl::MutexLock lock(&watchers_.mutex_);
  watchers_.watches_.erase(entry_);
}

Watchers::Watch::Wake Watchers::Watch::Wait(absl::Duration timeout) {
  const absl::MutexLock lock(&watchers_.mutex_);
  if (!changed_ && !watchers_.closed_) woken_.WaitWithTimeout(&watchers_.mutex_, timeout);
  if (std::exchange(changed_, false)) return Wake::kChanged;
  return watchers_.closed_ ? Wake::kClosed : Wake::kTimeout;
}

void Watchers::Notify(const std::vector<JobId>& jobs) {
  const absl::MutexLock lock(&mutex_);
  for (const JobId& job : jobs) {
    for (auto [entry, end] = watches_.equal_range(job); entry != end; ++entry) {
      entry->second->changed_ = true;
      entry->second->woken_.Signal();
    }
  }
}

void Watchers::Close() {
  const absl::MutexLock lock(&mutex_);
  closed_ = true;
  for (const auto& [job, watch] : watches_) watch->woken_.Signal();
}

}  // namespace faultline::coordinator
