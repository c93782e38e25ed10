#pragma once

#include <deque>
#include <string>
#include <vector>

#include "coordinator/store/chunk_table.h"
#include "coordinator/store/keys.h"
#include "coordinator/store/store.h"
#include "faultline/store/v1/records.pb.h"

namespace faultline::coordinator {

using store::v1::Attempt;
using store::v1::JobRecord;
using store::v1::TaskRecord;

// A job with all of its tasks.
struct JobRecords {
  JobId id;
  JobRecord record;
  // Task n is at index n - 1. Adding one moves none.
  std::deque<TaskRecord> tasks;
  // What its large tasks are made of. The first `stored_chunks` are in the store.
  ChunkTable chunks;
  uint32_t stored_chunks = 0;
  // Names a record that could not be read, if there is one. An empty one stands in for it.
  std::string damage;

  const v1::Job& job() const { return record.job(); }
  bool open() const { return job().state() == v1::JOB_STATE_OPEN; }
};

inline bool IsUnfinished(const TaskRecord& task) {
  return task.state() == v1::TASK_STATE_WAITING || task.state() == v1::TASK_STATE_RUNNING;
}

// The whole task, however the record holds it.
v1::Task TaskOf(const JobRecords& job, const TaskRecord& record);

// Puts the task in one of the job's records. Of a large one, only what the job lacks is added.
void SetTask(JobRecords& job, TaskRecord& record, v1::Task task);

// The record that stands in for a job's own when that is damaged.
JobRecord DamagedJob(const JobId& id, const absl::Status& damage);

// NotFound if there is no such job. A damaged record is no error: see JobRecords::damage.
absl::StatusOr<JobRecords> LoadJob(const Reader& reader, const JobId& id);

// Oldest first. `prefix` is keys::kAllOpenJobs, or a tenant's keys::OpenJobs.
absl::StatusOr<std::vector<JobId>> ListOpenJobs(const Reader& reader, const std::string& prefix);

}  // namespace faultline::coordinator
