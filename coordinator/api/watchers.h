#pragma once

#include <functional>
#include <map>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "coordinator/store/keys.h"

namespace faultline::coordinator {

// A registry of callbacks that wait for a job to change. Thread-safe.
class Watchers {
 public:
  // Called when the job changes, and also once a second. Must not block or call Watchers.
  using Wake = std::function<void(bool changed)>;
  using Entry = std::multimap<JobId, Wake>::iterator;

  Watchers();

  Entry Add(const JobId& job, Wake wake);
  void Remove(Entry entry);

  void Notify(const std::vector<JobId>& jobs);

 private:
  void WakeEachSecond(const std::stop_token& stop);

  absl::Mutex mutex_;
  std::multimap<JobId, Wake> watches_ ABSL_GUARDED_BY(mutex_);
  std::jthread ticker_;
};

}  // namespace faultline::coordinator
