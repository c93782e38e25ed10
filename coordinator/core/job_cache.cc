#include "coordinator/core/job_cache.h"

#include <utility>

namespace faultline::coordinator {
namespace {

// A record that has changed has been serialized since, which left its size behind.
std::size_t StoredSize(const google::protobuf::MessageLite& record) {
  const int known = record.GetCachedSize();
  return known > 0 ? known : record.ByteSizeLong();
}

}  // namespace

std::unique_ptr<JobRecords> JobCache::Take(const JobId& id) {
  const auto node = by_id_.extract(id);
  if (!node) return nullptr;
  Entry entry = std::move(*node.mapped());
  oldest_first_.erase(node.mapped());
  bytes_ -= entry.bytes;
  return std::move(entry.job);
}

void JobCache::Put(std::unique_ptr<JobRecords> job) {
  std::size_t bytes = StoredSize(job->record);
  for (const TaskRecord& task : job->tasks) bytes += StoredSize(task);
  if (bytes > most_bytes_) return;

  bytes_ += bytes;
  const auto entry = oldest_first_.insert(oldest_first_.end(), {std::move(job), bytes});
  by_id_.emplace(entry->job->id, entry);
  while (bytes_ > most_bytes_) Take(oldest_first_.front().job->id);
}

}  // namespace faultline::coordinator
