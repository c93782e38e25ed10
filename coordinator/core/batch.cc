#include "coordinator/core/batch.h"

namespace faultline::coordinator {

absl::StatusOr<std::optional<std::string>> Batch::Get(const std::string& key) const {
  const auto written = effects_.writes.find(key);
  if (written != effects_.writes.end()) return written->second;
  return store_.Get(key);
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
    ASSIGN_OR_RETURN(JobRecords records, LoadJob(store_, id));
    found = jobs_.emplace(id, Loaded{.records = std::move(records)}).first;
  }
  return &found->second.records;
}

const JobRecords& Batch::AddJob(const JobId& id) {
  return jobs_.emplace(id, Loaded{.records = {.id = id}, .job_changed = true})
      .first->second.records;
}

JobRecord& Batch::Change(const JobRecords& job) {
  Loaded& loaded = jobs_.at(job.id);
  loaded.job_changed = true;
  return loaded.records.record;
}

TaskRecord& Batch::Change(const JobRecords& job, uint32_t task) {
  Loaded& loaded = jobs_.at(job.id);
  loaded.changed_tasks.insert(task);
  return loaded.records.tasks.at(task - 1);
}

TaskRecord& Batch::AddTask(const JobRecords& job) {
  std::deque<TaskRecord>& tasks = jobs_.at(job.id).records.tasks;
  const auto number = static_cast<uint32_t>(tasks.size() + 1);
  tasks.emplace_back().set_number(number);
  return Change(job, number);
}

Effects Batch::Finish() && {
  for (const auto& [id, loaded] : jobs_) {
    if (loaded.job_changed) Put(keys::Job(id), loaded.records.record.SerializeAsString());
    for (const uint32_t number : loaded.changed_tasks) {
      Put(keys::Task(id, number), loaded.records.tasks.at(number - 1).SerializeAsString());
    }
    if (loaded.job_changed || !loaded.changed_tasks.empty()) effects_.changed_jobs.push_back(id);
  }
  return std::move(effects_);
}

}  // namespace faultline::coordinator
