#include "coordinator/core/loaded_job.h"

#include <algorithm>
#include <utility>

namespace faultline::coordinator {
namespace {

// Smaller messages are not measured, because kBytesPerRecord covers them.
constexpr std::size_t kMinMeasuredBytes = 512;

// The estimated fixed cost of a parsed record and its index entries.
constexpr std::size_t kBytesPerRecord = 1024;

template <typename Record>
std::size_t BytesOf(const Record& record) {
  return kBytesPerRecord + std::max<std::size_t>(record.ByteSizeLong(), record.parsed_bytes());
}

void Index(const TaskRecord& task, PlanState& state) {
  // A step is the name under which a job's plan asks for a task. Several tasks can have the same
  // step, because a plan may ask again for a step whose earlier task was dropped.
  if (IsUnfinished(task)) {
    state.queued.insert_or_assign(task.step(), task.number());
    return;
  }
  const auto queued = state.queued.find(task.step());
  if (queued != state.queued.end() && queued->second == task.number()) state.queued.erase(queued);
  if (task.state() == v1::TASK_STATE_DONE) state.results.emplace(task.step(), &task.result());
}

}  // namespace

LoadedJob::LoadedJob(JobRecords records) : records_(std::move(records)) {
  for (const TaskRecord& task : records_.tasks) MarkTaskChanged(task.number());
}

void LoadedJob::MarkTaskChanged(uint32_t number) {
  unmeasured_tasks_.insert(number);
  unindexed_tasks_.insert(number);
}

std::size_t LoadedJob::Bytes() {
  if (std::exchange(job_unmeasured_, false)) job_bytes_ = BytesOf(records_.record);
  bytes_by_task_.resize(records_.tasks.size());
  for (const uint32_t number : std::exchange(unmeasured_tasks_, {})) {
    const std::size_t bytes = BytesOf(records_.tasks[number - 1]);
    task_bytes_ += bytes - std::exchange(bytes_by_task_[number - 1], bytes);
  }
  return job_bytes_ + task_bytes_ + records_.chunks.bytes();
}

PlanState LoadedJob::TakePlanState() {
  for (const uint32_t number : std::exchange(unindexed_tasks_, {})) {
    Index(records_.tasks[number - 1], plan_);
  }
  return std::exchange(plan_, {});
}

std::size_t ParsedBytes(const google::protobuf::Message& message) {
  return message.ByteSizeLong() < kMinMeasuredBytes ? 0 : message.SpaceUsedLong();
}

}  // namespace faultline::coordinator
