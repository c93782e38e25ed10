#pragma once

#include <cstddef>
#include <list>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "coordinator/core/loaded_job.h"

namespace faultline::coordinator {

// The open jobs that were worked on last, so that a result need not read its job from the store.
// Only the core writes an open job, so what it keeps here is what the store has.
class JobCache {
 public:
  // As LoadedJob::Bytes counts.
  explicit JobCache(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // Removes and returns the job. Null if it is not here.
  std::shared_ptr<LoadedJob> Take(const JobId& id);

  // The job must not be here already. Those that were put longest ago make room.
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
