#pragma once

#include <deque>
#include <string>
#include <vector>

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

  const v1::Job& job() const { return record.job(); }
  bool open() const { return job().state() == v1::JOB_STATE_OPEN; }
};

// NotFound if there is no such job.
absl::StatusOr<JobRecords> LoadJob(const Reader& reader, const JobId& id);

// Oldest first. `prefix` is keys::kAllOpenJobs, or a tenant's keys::OpenJobs.
absl::StatusOr<std::vector<JobId>> ListOpenJobs(const Reader& reader, const std::string& prefix);

}  // namespace faultline::coordinator
