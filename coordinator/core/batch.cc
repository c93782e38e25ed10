#include "coordinator/core/batch.h"

#include <algorithm>

#include "absl/strings/numbers.h"

namespace faultline::coordinator {

absl::StatusOr<std::optional<std::string>> Batch::Get(const std::string& key) const {
  const auto written = effects_.writes.find(key);
  if (written != effects_.writes.end()) return written->second;
  return store_.Get(key);
}

absl::Status Batch::Scan(const Range& range, const Visitor& visit) const {
  const Writes& writes = effects_.writes;
  auto written = writes.lower_bound(range.prefix);
  const auto in_range = [&] {
    return written != writes.end() && written->first.starts_with(range.prefix);
  };
  if (!in_range()) return store_.Scan(range, visit);

  // Rare enough to merge in memory.
  Writes merged;
  for (; in_range(); ++written) merged.insert(*written);
  RETURN_IF_ERROR(store_.Scan(range, [&merged](std::string_view key, std::string_view value) {
    merged.try_emplace(std::string(key), value);
    return true;
  }));
  std::vector<std::pair<std::string, std::optional<std::string>>> entries(merged.begin(),
                                                                          merged.end());
  if (range.descending) std::ranges::reverse(entries);
  for (const auto& [key, value] : entries) {
    const bool past =
        range.past.empty() || (range.descending ? key < range.past : key > range.past);
    if (past && value && !visit(key, *value)) break;
  }
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> Batch::Next(const std::string& counter) {
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, Get(counter));
  uint64_t number = 0;
  if (stored && !absl::SimpleAtoi(*stored, &number)) {
    return Error(absl::StatusCode::kDataLoss, "the stored counter {} is damaged", counter);
  }
  Put(counter, std::to_string(++number));
  return number;
}

void Batch::Put(std::string key, const google::protobuf::MessageLite& record) {
  Put(std::move(key), record.SerializeAsString());
}

void Batch::Put(std::string key, std::string value) {
  effects_.writes.insert_or_assign(std::move(key), std::move(value));
}

void Batch::Delete(std::string key) {
  effects_.writes.insert_or_assign(std::move(key), std::nullopt);
}

absl::StatusOr<const JobRecords*> Batch::Job(const JobId& id) {
  auto found = jobs_.find(id);
  if (found == jobs_.end()) {
    std::unique_ptr<JobRecords> records = cache_ == nullptr ? nullptr : cache_->Take(id);
    if (!records) {
      ASSIGN_OR_RETURN(JobRecords stored, LoadJob(store_, id));
      records = std::make_unique<JobRecords>(std::move(stored));
    }
    found = jobs_.emplace(id, Loaded{.records = std::move(records)}).first;
  }
  return found->second.records.get();
}

const JobRecords& Batch::AddJob(const JobId& id) {
  Loaded added = {.records = std::make_unique<JobRecords>(JobRecords{.id = id}),
                  .job_changed = true};
  return *jobs_.emplace(id, std::move(added)).first->second.records;
}

JobRecord& Batch::Change(const JobRecords& job) {
  Loaded& loaded = jobs_.at(job.id);
  loaded.job_changed = true;
  return loaded.records->record;
}

TaskRecord& Batch::Change(const JobRecords& job, uint32_t task) {
  Loaded& loaded = jobs_.at(job.id);
  loaded.changed_tasks.insert(task);
  return loaded.records->tasks.at(task - 1);
}

TaskRecord& Batch::AddTask(const JobRecords& job) {
  std::deque<TaskRecord>& tasks = jobs_.at(job.id).records->tasks;
  const auto number = static_cast<uint32_t>(tasks.size() + 1);
  tasks.emplace_back().set_number(number);
  return Change(job, number);
}

Effects Batch::Finish() && {
  for (auto& [id, loaded] : jobs_) {
    if (loaded.job_changed) Put(keys::Job(id), loaded.records->record);
    for (const uint32_t number : loaded.changed_tasks) {
      Put(keys::Task(id, number), loaded.records->tasks.at(number - 1));
    }
    if (loaded.job_changed || !loaded.changed_tasks.empty()) effects_.changed_jobs.push_back(id);
    if (cache_ != nullptr && loaded.records->open()) cache_->Put(std::move(loaded.records));
  }
  return std::move(effects_);
}

}  // namespace faultline::coordinator
