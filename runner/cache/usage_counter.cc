#include "runner/cache/usage_counter.h"

#include <fcntl.h>
#include <unistd.h>

#include <functional>

#include "absl/time/clock.h"

namespace faultline::runner {
namespace {

// The cache is rescanned this often, since a process may be killed after it adds an entry and
// before it counts it.
constexpr absl::Duration kRescanInterval = absl::Minutes(10);

// The content of the counter's file, in this host's byte order.
struct Total {
  void Add(const CacheUsage& more) {
    usage.bytes += more.bytes;
    usage.entries += more.entries;
  }

  CacheUsage usage;
  int64_t scanned_unix_seconds = 0;
};

// Applies `change` to the stored total under a lock. Returns false if the file cannot be written.
bool Update(const fs::path& file, const std::function<void(Total&)>& change) {
  const absl::StatusOr<FileLock> lock = FileLock::Acquire(file);
  const absl::StatusOr<Fd> fd = Open(file, O_RDWR);
  if (!lock.ok() || !fd.ok()) return false;
  Total total;
  if (pread(fd->get(), &total, sizeof total, 0) != sizeof total) total = {};
  change(total);
  return pwrite(fd->get(), &total, sizeof total, 0) == sizeof total;
}

}  // namespace

bool UsageCounter::AddIfWithin(const CacheUsage& added, const CacheUsage& bound) const {
  bool within = false;
  const bool written = Update(file_, [&](Total& total) {
    const absl::Time now = absl::Now();
    const absl::Duration age = now - absl::FromUnixSeconds(total.scanned_unix_seconds);
    total.Add(added);
    within = !total.usage.Exceeds(bound) && absl::AbsDuration(age) < kRescanInterval;
    if (!within) total = {.scanned_unix_seconds = absl::ToUnixSeconds(now)};
  });
  return written && within;
}

void UsageCounter::AddScanned(const CacheUsage& found) const {
  Update(file_, [&](Total& total) { total.Add(found); });
}

}  // namespace faultline::runner
