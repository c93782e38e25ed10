#pragma once

#include <map>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "coordinator/store/keys.h"

namespace faultline::coordinator {

// Wakes those who wait for a job to change. Thread-safe.
class Watchers {
 public:
  class Watch {
   public:
    Watch(Watchers& watchers, const JobId& job);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    enum class Wake { kChanged, kTimeout, kClosed };

    // A change since the last wait, or since construction, returns at once.
    Wake Wait(absl::Duration timeout);

   private:
    friend Watchers;

    Watchers& watchers_;
    std::multimap<JobId, Watch*>::iterator entry_;
    absl::CondVar woken_;
    bool changed_ = false;
  };

  void Notify(const std::vector<JobId>& jobs);

  // Ends every wait, now and later.
  void Close();

 private:
  absl::Mutex mutex_;
  std::multimap<JobId, Watch*> watches_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace faultline::coordinator
