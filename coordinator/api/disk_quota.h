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
  // New jobs, uploads and logs are refused while the disk has less free space than this.
  uint64_t min_free_bytes = uint64_t{256} << 20;
  // The limit for each of a tenant's three uses of the disk: uploads, logs and other records.
  uint64_t max_tenant_bytes = uint64_t{50} << 30;
};

// Limits each tenant's disk space and write rate on the coordinator. Thread-safe.
class DiskQuota {
 public:
  // Each use has its own limit, so that logs cannot take the space that jobs need.
  enum class Use { kUploads, kLogs, kRecords };

  // If `shared` is false the store has a single user, and only the free space is checked.
  DiskQuota(DiskStore& store, fs::path folder, DiskLimits limits, bool shared)
      : store_(store), folder_(std::move(folder)), limits_(limits), shared_(shared) {}

  // Returns ResourceExhausted if the disk's free space is below the minimum.
  absl::Status CheckDisk() const;

  // Like CheckDisk, and also returns ResourceExhausted if the tenant's bytes for this use have
  // reached `max_tenant_bytes`, or exceed the space that is still free on the disk. The second rule
  // protects a small disk: each of the three uses stops growing once it equals the free space, so
  // together they take at most three quarters of the disk.
  absl::Status Check(const std::string& tenant, Use use);

  // Blocks until the tenant's write rate allows this many more bytes. Bulk writes are throttled
  // because every fsync of the store must wait for them.
  void Throttle(const std::string& tenant, std::size_t bytes);

  // Compacts the records of each tenant that was last found at its limit, so that deleted records
  // stop counting.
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
  // For each tenant, when its writes so far would finish at the throttled rate.
  std::map<std::string, absl::Time> written_until_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::coordinator
