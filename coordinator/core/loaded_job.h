#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include "coordinator/store/job_records.h"
#include "proof/plan.h"

namespace faultline::coordinator {

// What a replay of a job's plan works on. The results point into the job's records.
struct PlanState {
  proof::Results results;
  proof::QueuedSteps queued;
  proof::Progress progress;
};

// A job in the core's memory: its records, and what is derived from them. Each change costs time in
// proportion to the record that changed, and never to the job.
class LoadedJob {
 public:
  explicit LoadedJob(JobRecords records);

  JobRecords& records() { return records_; }
  const JobRecords& records() const { return records_; }

  // These must follow each change of a record.
  void MarkJobChanged() { job_unmeasured_ = true; }
  void MarkTaskChanged(uint32_t number);

  // Roughly what the job takes in memory. It depends on the records alone, so it is the same after
  // a reload.
  std::size_t Bytes();

  // Hands over the plan's state, brought up to date. The records may change while it is away, but a
  // spec or an accepted result never does, so another thread may use it.
  PlanState TakePlanState();

  // Takes it back. It must come back before it is taken again.
  void ReturnPlanState(PlanState state) { plan_ = std::move(state); }

 private:
  JobRecords records_;

  bool job_unmeasured_ = true;
  std::set<uint32_t> unmeasured_tasks_;
  std::size_t job_bytes_ = 0;
  // Task n is at index n - 1.
  std::vector<std::size_t> bytes_by_task_;
  std::size_t task_bytes_ = 0;

  PlanState plan_;
  // The tasks whose changes `plan_` does not show yet.
  std::set<uint32_t> unindexed_tasks_;
};

// What to store as `parsed_bytes` for this spec or result. Zero if it is small.
std::size_t ParsedBytes(const google::protobuf::Message& message);

}  // namespace faultline::coordinator
