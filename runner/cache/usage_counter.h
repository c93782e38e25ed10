#pragma once

#include <cstdint>
#include <utility>

#include "common/files.h"

namespace faultline::runner {

struct CacheUsage {
  bool Exceeds(const CacheUsage& bound) const {
    return bytes > bound.bytes || entries > bound.entries;
  }

  uint64_t bytes = 0;
  uint64_t entries = 0;
};

// A running total of what a cache holds, so that a new entry need not look at all the others. It
// errs on the high side. Threads and processes may share its file, which may be lost at any time.
class UsageCounter {
 public:
  explicit UsageCounter(fs::path file) : file_(std::move(file)) {}

  // False if that exceeds the bound, or the total is unknown or old. It then starts from nothing,
  // and the caller has to survey the cache and report what is there.
  bool AddIfWithin(const CacheUsage& added, const CacheUsage& bound) const;
  void AddScanned(const CacheUsage& found) const;

 private:
  fs::path file_;
};

}  // namespace faultline::runner
