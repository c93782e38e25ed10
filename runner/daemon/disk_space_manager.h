#pragma once

#include <cstdint>
#include <vector>

#include "runner/daemon/worker.h"

namespace faultline::runner {

// Keeps room on a runner's disk by shrinking its caches. Thread-safe.
class DiskSpaceManager {
 public:
  DiskSpaceManager(const SourceOptions& sources, const ExecutorOptions& executor,
                   uint64_t wanted_bytes);

  // Evicts entries, the least recently used first, until `wanted_bytes` are free or all that is
  // left is in use.
  void EvictIfLow() const;

  // The same worker, with room kept before and during each task. A task can fill the disk between
  // two looks, so after a fault on a tight disk the caches are emptied and it is tried once more.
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
