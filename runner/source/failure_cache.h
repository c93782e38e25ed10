// Remembers failed downloads for a while, so that they are not repeated by every task.
#pragma once

#include <map>
#include <string>

#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace faultline::runner {

// Maps keys to errors, each of which expires after a fixed lifetime. Thread-safe.
class FailureCache {
 public:
  explicit FailureCache(absl::Duration lifetime) : lifetime_(lifetime) {}

  // Returns the error that was recorded for the key, or OK if there is none or it has expired.
  absl::Status Find(const std::string& key) const;

  void Record(const std::string& key, absl::Status error);

 private:
  struct Failure {
    absl::Status error;
    absl::Time expires_at;
  };

  const absl::Duration lifetime_;
  mutable absl::Mutex mutex_;
  std::map<std::string, Failure> failures_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::runner
