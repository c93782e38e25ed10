// Measures a sandbox's processes through the sandbox's own /proc.
#pragma once

#include <cstdint>

#include "absl/time/time.h"
#include "common/files.h"

namespace faultline::runner {

// Totals over the processes of a sandbox.
struct ProcessStats {
  uint32_t threads = 0;
  // The number of threads that are running or waiting for a CPU.
  uint32_t runnable_threads = 0;
  // Resident memory, with shared pages counted once for each process that maps them.
  uint64_t resident_bytes = 0;
  // Resident memory, without mapped files and shared memory.
  uint64_t anonymous_bytes = 0;
  // The CPU time used so far, including that of processes that have exited.
  absl::Duration cpu_time;
};

ProcessStats ReadProcessStats(const fs::path& proc);

// Returns the bytes of memory in use, with shared pages counted once and cached files left out. It
// is slower than ReadProcessStats.
uint64_t ProportionalMemory(const fs::path& proc);

// Estimates, from samples of ProcessStats, how much time a run has lost to other users of the
// machine's CPUs. Time that the run's own threads make each other wait is not counted.
class StarvationMeter {
 public:
  explicit StarvationMeter(uint32_t cpus) : cpus_(cpus) {}

  // Adds a sample. `interval` and `cpu_time_used` are measured since the previous sample.
  void Add(absl::Duration interval, uint32_t runnable_threads, absl::Duration cpu_time_used);

  absl::Duration TimeLost() const;

 private:
  uint32_t cpus_;
  absl::Duration busy_;
  absl::Duration cpu_wanted_;
  absl::Duration cpu_used_;
};

// Returns the number of CPUs that this process may use.
uint32_t UsableCpus();

}  // namespace faultline::runner
