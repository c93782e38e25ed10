#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "common/files.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

struct DiskLimits {
  // Nothing new is stored while the disk has less free.
  uint64_t min_free_bytes = uint64_t{256} << 20;
  // For a tenant's uploads, for its logs, and for its other records.
  uint64_t max_tenant_bytes = uint64_t{50} << 30;
};

// Each tenant's share of the coordinator's disk, in space and in speed. Thread-safe.
class DiskQuota {
 public:
  // Each has its own limit, so that logs never crowd out a job.
  enum class Use { kUploads, kLogs, kRecords };

  // Without `shared` the store has one user, and only the free space counts.
  DiskQuota(DiskStore& store, fs::path folder, DiskLimits limits, bool shared)
      : store_(store), folder_(std::move(folder)), limits_(limits), shared_(shared) {}

  // ResourceExhausted while the disk is too full for anybody.
  absl::Status CheckDisk() const;

  // Also while this use of the tenant's has reached its limit, or takes more than is still free. So
  // one tenant never has over three quarters of the disk, however small that is.
  absl::Status Check(const std::string& tenant, Use use);

  // Waits until the tenant may write this much beside the loop, whose syncs wait for all writes.
  void Throttle(const std::string& tenant, std::size_t bytes);

  // Frees the space of what has been deleted, wherever a tenant was last found at its limit.
  absl::Status Reclaim();

 private:
  using Account = std::pair<std::string, Use>;

  struct Measurement {
    absl::Time time = absl::InfinitePast();
    absl::Status refusal;
  };

  absl::Status Measure(const Account& account) const;

  DiskStore& store_;
  const fs::path folder_;
  const DiskLimits limits_;
  const bool shared_;

  absl::Mutex mutex_;
  std::map<Account, Measurement> measurements_ ABSL_GUARDED_BY(mutex_);
  // When each tenant's writes so far would have ended at the steady rate.
  std::map<std::string, absl::Time> written_until_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::coordinator
