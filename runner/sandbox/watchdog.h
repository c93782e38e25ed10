// Measures a running sandbox against its limits.
#pragma once

#include <cstdint>
#include <optional>

#include "absl/time/time.h"
#include "runner/sandbox/cgroup.h"
#include "runner/sandbox/process_stats.h"
#include "runner/sandbox/spec.h"

namespace faultline::runner {

// Enforces one run's timeouts and caps (its limits on memory, processes, disk and output). If the
// kernel enforced a cap with an rlimit, the test would only see a failed allocation, fork or write,
// and the run would look like a failing test. So the rlimits are set higher than the caps, as a
// backstop, and the watchdog measures the run and reports when it exceeds a cap.
class Watchdog {
 public:
  // `cgroup` may be null. The run's disk usage is what it adds to `scratch`.
  Watchdog(const Caps& caps, const Cgroup* cgroup, fs::path scratch, uint64_t initial_disk_bytes);

  // Starts timing a sandbox command, which must outlive this object. `proc` is the sandbox's /proc.
  void StartStep(const Step& step, fs::path proc);
  void CountOutput(std::size_t bytes) { output_bytes_ += bytes; }

  // Returns when Check should next be called, on the steady clock.
  absl::Time next_check() const { return next_check_; }

  // If the run has reached a cap or its timeout, returns how it must be reported as having ended.
  // The caller must then stop it.
  std::optional<Termination> Check();

  // Returns the cap that a finished run reached, if any.
  std::optional<Termination> CheckFinished(uint32_t processes_left, uint64_t largest_process_bytes);

  // Returns an infrastructure error if the disk is full, or was at any check during the run. A test
  // that failed then says nothing about the code.
  absl::Status CheckDiskWasNeverFull();

  uint64_t peak_memory_bytes() const { return peak_memory_bytes_; }

 private:
  void Measure(absl::Time now);
  std::optional<Termination> CapReached() const;
  std::optional<Termination> TimedOut(absl::Time now) const;

  const Caps caps_;
  const Cgroup* const cgroup_;
  const fs::path scratch_;
  const uint64_t initial_disk_bytes_;

  const Step* step_ = nullptr;
  fs::path proc_;
  absl::Time step_start_;
  StarvationMeter starvation_;

  absl::Time last_check_;
  absl::Time next_check_ = absl::InfiniteFuture();
  absl::Time next_disk_check_;
  absl::Duration cpu_time_;

  uint64_t peak_memory_bytes_ = 0;
  bool over_memory_ = false;
  uint32_t peak_threads_ = 0;
  uint64_t disk_bytes_ = 0;
  absl::Status disk_status_;
  uint64_t output_bytes_ = 0;
};

absl::Status CheckNotFull(const fs::path& folder);

// These functions return the rlimits on file size and on processes, which are about twice the caps.
uint64_t HardFileLimit(const Caps& caps);
uint64_t HardProcessLimit(const Caps& caps);

}  // namespace faultline::runner
