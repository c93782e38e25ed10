// Counts a cache's usage between scans.
#pragma once

#include <cstdint>
#include <utility>

#include "common/files.h"

namespace faultline::runner {

// The size of a cache, or a limit on it.
struct CacheUsage {
  bool Exceeds(const CacheUsage& bound) const {
    return bytes > bound.bytes || entries > bound.entries;
  }

  uint64_t bytes = 0;
  uint64_t entries = 0;
};

// A running total of a cache's usage, so that adding an entry needs no scan of the cache. The total
// may be too high, since it is not lowered when entries are removed. Threads and processes may
// share the counter's file, which may be deleted at any time.
class UsageCounter {
 public:
  explicit UsageCounter(fs::path file) : file_(std::move(file)) {}

  // Adds to the total. Returns false if the total exceeds `bound`, is unknown or is stale. The
  // total is then reset to zero, and the caller must scan the cache and call AddScanned.
  bool AddIfWithin(const CacheUsage& added, const CacheUsage& bound) const;
  void AddScanned(const CacheUsage& found) const;

 private:
  fs::path file_;
};

}  // namespace faultline::runner
