#pragma once

#include <cstddef>
#include <list>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "coordinator/core/loaded_job.h"

namespace faultline::coordinator {

// An LRU cache of open jobs, so that accepting a result need not read its job from the store. Only
// the event loop, which owns the cache, writes open jobs, so the cache cannot be stale.
class JobCache {
 public:
  // `max_bytes` limits the sum of LoadedJob::Bytes.
  explicit JobCache(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // Removes and returns the job, or returns null if it is not cached.
  std::shared_ptr<LoadedJob> Take(const JobId& id);

  // Adds a job that is not cached, evicting the least recently added jobs as needed.
  void Put(std::shared_ptr<LoadedJob> job);

 private:
  struct Entry {
    std::shared_ptr<LoadedJob> job;
    std::size_t bytes;
  };

  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  std::list<Entry> oldest_first_;
  absl::flat_hash_map<JobId, std::list<Entry>::iterator> by_id_;
};

}  // namespace faultline::coordinator
