#include "runner/sandbox/process_stats.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <string>
#include <vector>

#include "common/text.h"

namespace faultline::runner {
namespace {

uint64_t Number(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::vector<fs::path> NumberedEntries(const fs::path& folder) {
  std::vector<fs::path> entries = ListFolder(folder).value_or(std::vector<fs::path>());
  std::erase_if(entries,
                [](const fs::path& path) { return Number(path.filename().native()) == 0; });
  return entries;
}

// The fields of /proc/PID/stat that are used.
struct Stat {
  bool runnable = false;
  uint64_t cpu_ticks = 0;
  uint32_t threads = 0;
};

// Reads /proc/PID/stat. Returns zeros if the task has exited.
Stat ReadStat(const fs::path& task) {
  const std::string text = ReadFile(task / "stat").value_or("");
  const std::size_t name_end = text.rfind(") ");
  if (name_end == std::string::npos) return {};
  const std::vector<std::string_view> fields =
      Split(std::string_view(text).substr(name_end + 2), ' ');
  if (fields.size() < 18) return {};
  // Fields are numbered as in proc(5).
  const auto field = [&](int number) { return Number(fields[number - 3]); };
  return {.runnable = fields[0] == "R",
          .cpu_ticks = field(14) + field(15) + field(16) + field(17),
          .threads = static_cast<uint32_t>(field(20))};
}

void AddMemory(const fs::path& process, ProcessStats& stats) {
  // statm holds SIZE RESIDENT SHARED ..., in pages.
  const std::string text = ReadFile(process / "statm").value_or("");
  const std::vector<std::string_view> fields = Split(text, ' ');
  if (fields.size() < 3) return;
  stats.resident_bytes += Number(fields[1]) * getpagesize();
  stats.anonymous_bytes += (Number(fields[1]) - Number(fields[2])) * getpagesize();
}

}  // namespace

ProcessStats ReadProcessStats(const fs::path& proc) {
  ProcessStats stats;
  for (const fs::path& process : NumberedEntries(proc)) {
    const Stat stat = ReadStat(process);
    stats.cpu_time += absl::Seconds(stat.cpu_ticks) / sysconf(_SC_CLK_TCK);
    if (process.filename() == "1") {
      // Process 1 is the shim, Faultline's init program, and does not count towards the run's
      // limits. Its waits for a CPU do count as the run's, since the test's traced system calls
      // block until the shim has handled them.
      stats.runnable_threads += stat.runnable ? 1 : 0;
      continue;
    }

    stats.threads += stat.threads;
    AddMemory(process, stats);
    if (stat.threads <= 1) {
      stats.runnable_threads += stat.runnable ? 1 : 0;
    } else {
      stats.runnable_threads +=
          std::ranges::count_if(NumberedEntries(process / "task"),
                                [](const fs::path& task) { return ReadStat(task).runnable; });
    }
  }
  return stats;
}

uint64_t ProportionalMemory(const fs::path& proc) {
  uint64_t kibibytes = 0;
  for (const fs::path& process : NumberedEntries(proc)) {
    const std::string text = ReadFile(process / "smaps_rollup").value_or("");
    for (const std::string_view line : Lines(text)) {
      if (line.starts_with("Pss_Anon:") || line.starts_with("Pss_Shmem:")) {
        kibibytes += Number(Trim(line.substr(line.find(':') + 1)));
      }
    }
  }
  return kibibytes * 1024;
}

void StarvationMeter::Add(absl::Duration interval, uint32_t runnable_threads,
                          absl::Duration cpu_time_used) {
  if (runnable_threads > 0) busy_ += interval;
  cpu_wanted_ += interval * std::min(runnable_threads, cpus_);
  cpu_used_ += cpu_time_used;
}

absl::Duration StarvationMeter::TimeLost() const {
  if (cpu_used_ >= cpu_wanted_) return absl::ZeroDuration();
  return busy_ * (1 - absl::FDivDuration(cpu_used_, cpu_wanted_));
}

uint32_t UsableCpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : CPU_SETSIZE;
}

}  // namespace faultline::runner
