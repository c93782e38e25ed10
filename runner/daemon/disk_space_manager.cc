#include "runner/daemon/disk_space_manager.h"

#include <thread>
#include <utility>

#include "common/disk_space.h"
#include "common/signals.h"
#include "runner/cache/cache.h"

namespace faultline::runner {
namespace {

constexpr absl::Duration kDiskCheckInterval = absl::Milliseconds(100);

constexpr std::string_view kRetryNotice =
    "faultline: the runner's disk may have been full, so it emptied its cache and tries again\n";

}  // namespace

DiskSpaceManager::DiskSpaceManager(const SourceOptions& sources, const ExecutorOptions& executor,
                                   uint64_t wanted_bytes)
    : caches_{sources.cache_folder, executor.layer_cache_folder()},
      cache_bytes_(sources.cache_bytes + executor.cache_bytes),
      wanted_bytes_(wanted_bytes) {}

void DiskSpaceManager::EvictIfLow() const {
  ShrinkCaches(caches_, [this] { return HasFree(wanted_bytes_); });
}

Worker DiskSpaceManager::Wrap(Worker worker) const {
  return [disk_space = *this, worker = std::move(worker)](const TaskContext& context,
                                                          const v1::Task& task) {
    // The first try is billed only if it is not repeated.
    absl::Duration sandbox_time;
    TaskContext first_try = context;
    first_try.meter = [&sandbox_time](absl::Duration time) { sandbox_time += time; };
    absl::StatusOr<v1::TaskResult> result = disk_space.RunWhileEvicting(worker, first_try, task);

    // The failed try's files are deleted by now, so free space does not show whether the disk was
    // full during the try. Assume that it may have been if less space is free than the caches may
    // take. A task that has a language model draft a test is never repeated.
    const bool may_have_filled_disk = absl::IsInternal(result.status()) && !task.has_draft() &&
                                      !context.stop.stop_requested() &&
                                      !disk_space.HasFree(disk_space.cache_bytes_);
    if (may_have_filled_disk && ShrinkCaches(disk_space.caches_, [] { return false; }) > 0) {
      context.log(kRetryNotice);
      return disk_space.RunWhileEvicting(worker, context, task);
    }
    context.meter(sandbox_time);
    return result;
  };
}

bool DiskSpaceManager::HasFree(uint64_t bytes) const {
  return !absl::IsResourceExhausted(CheckFreeSpace(caches_.front(), bytes));
}

absl::StatusOr<v1::TaskResult> DiskSpaceManager::RunWhileEvicting(const Worker& worker,
                                                                  const TaskContext& context,
                                                                  const v1::Task& task) const {
  EvictIfLow();
  const std::jthread watcher([this](const std::stop_token& done) {
    while (SleepFor(kDiskCheckInterval, done)) EvictIfLow();
  });
  return worker(context, task);
}

}  // namespace faultline::runner
