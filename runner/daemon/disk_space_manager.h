// Keeps a runner's caches from filling its disk.
#pragma once

#include <cstdint>
#include <vector>

#include "runner/daemon/worker.h"

namespace faultline::runner {

// Keeps free space on a runner's disk by evicting cache entries. Thread-safe.
class DiskSpaceManager {
 public:
  DiskSpaceManager(const SourceOptions& sources, const ExecutorOptions& executor,
                   uint64_t wanted_bytes);

  // Evicts entries, least recently used first, until `wanted_bytes` are free or all remaining
  // entries are in use.
  void EvictIfLow() const;

  // Returns a worker (a function that executes a task) that runs `worker`, and calls EvictIfLow
  // before and during each task. A task can fill the disk between two checks, so after an
  // infrastructure error on a nearly full disk the worker empties the caches and retries once.
  Worker Wrap(Worker worker) const;

 private:
  bool HasFree(uint64_t bytes) const;
  absl::StatusOr<v1::TaskResult> RunWhileEvicting(const Worker& worker, const TaskContext& context,
                                                  const v1::Task& task) const;

  std::vector<fs::path> caches_;
  uint64_t cache_bytes_;
  uint64_t wanted_bytes_;
};

}  // namespace faultline::runner
