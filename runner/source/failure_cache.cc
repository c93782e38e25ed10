#include "runner/source/failure_cache.h"

#include <utility>

#include "common/clock.h"

namespace faultline::runner {

absl::Status FailureCache::Find(const std::string& key) const {
  const absl::MutexLock lock(&mutex_);
  const auto found = failures_.find(key);
  if (found == failures_.end() || found->second.expires_at < SteadyNow()) return absl::OkStatus();
  return found->second.error;
}

void FailureCache::Record(const std::string& key, absl::Status error) {
  const absl::MutexLock lock(&mutex_);
  const absl::Time now = SteadyNow();
  std::erase_if(failures_, [now](const auto& item) { return item.second.expires_at < now; });
  failures_[key] = {std::move(error), now + lifetime_};
}

}  // namespace faultline::runner
