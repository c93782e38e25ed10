#include "coordinator/core/job_cache.h"

#include <utility>

namespace faultline::coordinator {

std::shared_ptr<LoadedJob> JobCache::Take(const JobId& id) {
  const auto node = by_id_.extract(id);
  if (!node) return nullptr;
  Entry entry = std::move(*node.mapped());
  oldest_first_.erase(node.mapped());
  bytes_ -= entry.bytes;
  return std::move(entry.job);
}

void JobCache::Put(std::shared_ptr<LoadedJob> job) {
  const std::size_t bytes = job->Bytes();
  if (bytes > max_bytes_) return;

  bytes_ += bytes;
  const auto entry = oldest_first_.insert(oldest_first_.end(), {std::move(job), bytes});
  by_id_.emplace(entry->job->records().id, entry);
  while (bytes_ > max_bytes_) Take(oldest_first_.front().job->records().id);
}

}  // namespace faultline::coordinator
