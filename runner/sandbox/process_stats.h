// Measuring a sandbox's processes through its own /proc.
#pragma once

#include <cstdint>

#include "absl/time/time.h"
#include "common/files.h"

namespace faultline::runner {

struct ProcessStats {
  uint32_t threads = 0;
  // On a CPU, or waiting for one.
  uint32_t runnable_threads = 0;
  // Counts shared pages once for each process that has them.
  uint64_t resident_bytes = 0;
  // Without files and shared memory.
  uint64_t anonymous_bytes = 0;
  // So far, ended processes included.
  absl::Duration cpu_time;
};

ProcessStats ReadProcessStats(const fs::path& proc);

// Counts shared pages once, and leaves out cached files. Slower than a census.
uint64_t ProportionalMemory(const fs::path& proc);

// Estimates, from a series of censuses, how much sooner a run would be where it is if it had the
// machine's CPUs to itself. Its own threads keeping each other waiting is no loss.
class StarvationMeter {
 public:
  explicit StarvationMeter(uint32_t cpus) : cpus_(cpus) {}

  // `interval` is the time since the last census.
  void Add(absl::Duration interval, uint32_t runnable_threads, absl::Duration cpu_time_used);

  absl::Duration TimeLost() const;

 private:
  uint32_t cpus_;
  absl::Duration busy_;
  absl::Duration cpu_wanted_;
  absl::Duration cpu_used_;
};

// The number of CPUs that this process may use.
uint32_t UsableCpus();

}  // namespace faultline::runner
