#include "coordinator/api/watchers.h"

#include <utility>

#include "common/signals.h"

namespace faultline::coordinator {

Watchers::Watchers() : ticker_(std::bind_front(&Watchers::WakeEachSecond, this)) {}

Watchers::Entry Watchers::Add(const JobId& job, Wake wake) {
  const absl::MutexLock lock(&mutex_);
  return watches_.emplace(job, std::move(wake));
}

void Watchers::Remove(Entry entry) {
  const absl::MutexLock lock(&mutex_);
  watches_.erase(entry);
}

void Watchers::Notify(const std::vector<JobId>& jobs) {
  const absl::MutexLock lock(&mutex_);
  for (const JobId& job : jobs) {
    for (auto [entry, end] = watches_.equal_range(job); entry != end; ++entry) {
      entry->second(/*changed=*/true);
    }
  }
}

void Watchers::WakeEachSecond(const std::stop_token& stop) {
  while (SleepFor(absl::Seconds(1), stop)) {
    const absl::MutexLock lock(&mutex_);
    for (const auto& [job, wake] : watches_) wake(/*changed=*/false);
  }
}

}  // namespace faultline::coordinator
