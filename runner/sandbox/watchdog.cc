#include "runner/sandbox/watchdog.h"

#include <sys/statvfs.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/clock.h"
#include "runner/sandbox/folders.h"

namespace faultline::runner {
namespace {

constexpr absl::Duration kCheckInterval = absl::Milliseconds(50);
// The pause between measurements is this multiple of the time that one took, so large runs are
// measured less often.
constexpr int kIntervalPerMeasureTime = 20;

// A run that times out counts as starved of CPU if its elapsed time, minus the time that it waited
// for a CPU, is less than this share of its timeout.
constexpr double kMinCpuShare = 0.9;
// A starved command that has `extend_if_starved` may run for up to this multiple of its timeout.
constexpr int kMaxTimeoutFactor = 5;

std::string HumanBytes(uint64_t bytes) {
  constexpr std::array kUnits = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return fmt::format("{:.4g} {}", amount, kUnits[unit]);
}

Termination Capped(std::string_view what, std::string_view amount) {
  return {.kind = Termination::Kind::kCapped,
          .detail = fmt::format("reached the {} cap of {}", what, amount)};
}

}  // namespace

absl::Status CheckNotFull(const fs::path& folder) {
  constexpr uint64_t kMinFreeBytes = 1 << 20;
  struct statvfs disk{};
  if (statvfs(folder.c_str(), &disk) != 0) return SystemError("examine " + folder.string());
  if (disk.f_bavail * disk.f_frsize < kMinFreeBytes || (disk.f_files > 0 && disk.f_favail == 0)) {
    return Fault("the disk that holds {} is full", folder.string());
  }
  return absl::OkStatus();
}

uint64_t HardFileLimit(const Caps& caps) {
  return caps.disk_bytes * 2;
}

uint64_t HardProcessLimit(const Caps& caps) {
  return uint64_t{caps.processes} * 2 + 2;
}

Watchdog::Watchdog(const Caps& caps, const Cgroup* cgroup, fs::path scratch,
                   uint64_t initial_disk_bytes)
    : caps_(caps),
      cgroup_(cgroup),
      scratch_(std::move(scratch)),
      initial_disk_bytes_(initial_disk_bytes),
      starvation_(UsableCpus()) {}

void Watchdog::StartStep(const Step& step, fs::path proc) {
  step_ = &step;
  proc_ = std::move(proc);
  starvation_ = StarvationMeter(UsableCpus());
  step_start_ = last_check_ = SteadyNow();
  next_check_ = step_start_ + std::min(kCheckInterval, step.timeout);
}

std::optional<Termination> Watchdog::Check() {
  const absl::Time now = SteadyNow();
  if (now < next_check_) return std::nullopt;
  Measure(now);
  if (std::optional<Termination> capped = CapReached()) return capped;
  return TimedOut(now);
}

std::optional<Termination> Watchdog::CheckFinished(uint32_t processes_left,
                                                   uint64_t largest_process_bytes) {
  peak_threads_ = std::max(peak_threads_, processes_left);
  peak_memory_bytes_ = std::max(peak_memory_bytes_, largest_process_bytes);
  over_memory_ |= cgroup_ == nullptr && largest_process_bytes > caps_.memory_bytes;
  disk_bytes_ = std::max(disk_bytes_, DiskUsage(scratch_));
  return CapReached();
}

absl::Status Watchdog::CheckDiskWasNeverFull() {
  disk_status_.Update(CheckNotFull(scratch_));
  return disk_status_;
}

void Watchdog::Measure(absl::Time now) {
  disk_status_.Update(CheckNotFull(scratch_));
  const ProcessStats stats = ReadProcessStats(proc_);
  starvation_.Add(now - last_check_, stats.runnable_threads, stats.cpu_time - cpu_time_);
  cpu_time_ = stats.cpu_time;
  last_check_ = now;
  peak_threads_ = std::max(peak_threads_, stats.threads);
  peak_memory_bytes_ = std::max(peak_memory_bytes_, stats.anonymous_bytes);
  // Resident memory counts a shared page once for each process, so confirm an excess with a slower,
  // exact measurement.
  if (cgroup_ == nullptr && stats.resident_bytes > caps_.memory_bytes) {
    over_memory_ = ProportionalMemory(proc_) > caps_.memory_bytes;
  }

  const absl::Time counted = SteadyNow();
  next_check_ = counted + std::clamp((counted - now) * kIntervalPerMeasureTime, kCheckInterval,
                                     5 * kCheckInterval);
  if (now >= next_disk_check_) {
    disk_bytes_ = DiskUsage(scratch_);
    next_disk_check_ = counted + (SteadyNow() - counted) * kIntervalPerMeasureTime;
  }
}

std::optional<Termination> Watchdog::CapReached() const {
  if (cgroup_ != nullptr ? cgroup_->RanOutOfMemory() : over_memory_) {
    return Capped("memory", HumanBytes(caps_.memory_bytes));
  }
  if (cgroup_ != nullptr ? cgroup_->RanOutOfProcesses() : peak_threads_ > caps_.processes) {
    return Capped("process", std::to_string(caps_.processes));
  }
  if (disk_bytes_ > initial_disk_bytes_ + caps_.disk_bytes) {
    return Capped("disk", HumanBytes(caps_.disk_bytes));
  }
  if (output_bytes_ > caps_.output_bytes) return Capped("output", HumanBytes(caps_.output_bytes));
  return std::nullopt;
}

std::optional<Termination> Watchdog::TimedOut(absl::Time now) const {
  const absl::Duration elapsed = now - step_start_;
  const absl::Duration timeout = step_->timeout;
  if (elapsed < timeout) return std::nullopt;

  const bool starved = elapsed - starvation_.TimeLost() < timeout * kMinCpuShare;
  if (starved && step_->extend_if_starved && elapsed < timeout * kMaxTimeoutFactor) {
    return std::nullopt;
  }
  return Termination{.kind = Termination::Kind::kTimedOut,
                     .starved = starved,
                     .detail = fmt::format("reached the time limit of {}", HumanDuration(timeout))};
}

}  // namespace faultline::runner
