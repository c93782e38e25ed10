#include "coordinator/core/jobs.h"

#include <google/protobuf/util/message_differencer.h>

#include <map>

#include "coordinator/core/job_view.h"
#include "proof/wording.h"

namespace faultline::coordinator {
namespace {

// A guard against a plan that never ends.
constexpr std::size_t kMostTasks = 20'000;

bool IsUnfinished(const TaskRecord& task) {
  return task.state() == v1::TASK_STATE_WAITING || task.state() == v1::TASK_STATE_RUNNING;
}

proof::Conclusion Abort(std::string reason) {
  return {v1::JOB_STATE_ABORTED, v1::VERDICT_UNSPECIFIED, std::move(reason)};
}

absl::Status End(const JobRecords& job, const proof::Replay& replay,
                 const proof::Conclusion& conclusion, Batch& batch, Tasks& tasks) {
  for (const TaskRecord& task : job.tasks) RETURN_IF_ERROR(tasks.Drop(batch, job, task.number()));

  JobRecord& record = batch.Change(job);
  for (const uint32_t number : PlanOrder(job, replay)) record.add_plan_order(number);
  v1::Job& ended = *record.mutable_job();
  ended.MergeFrom(replay.findings);
  ended.set_state(conclusion.state);
  ended.set_verdict(conclusion.verdict);
  ended.set_reason(conclusion.reason);
  *ended.mutable_end_time() = ToProto(batch.now().wall);
  *ended.mutable_sandbox_time() = ToProto(SandboxTime(job));

  batch.Delete(keys::OpenJob(job.id));
  batch.Note(fmt::format("job {}/{} ended: {}", job.id.tenant, job.id.number,
                         conclusion.state == v1::JOB_STATE_CONCLUDED
                             ? proof::VerdictName(conclusion.verdict)
                             : v1::JobState_Name(conclusion.state)));
  return absl::OkStatus();
}

absl::StatusOr<JobId> NextJobId(const std::string& tenant, Batch& batch) {
  ASSIGN_OR_RETURN(const std::optional<std::string> latest, batch.Get(keys::JobCounter(tenant)));
  JobId id = ParseJobId(tenant, latest.value_or("0"));
  batch.Put(keys::JobCounter(tenant), std::to_string(++id.number));
  return id;
}

absl::Status Repeat(CreateJob event, const JobId& id, Batch& batch) {
  ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(id));
  if (google::protobuf::util::MessageDifferencer::Equals(job->job().spec(), event.request.spec())) {
    batch.Send(std::move(event.reply), ViewOf(*job));
  } else {
    batch.Send(std::move(event.reply),
               Error(absl::StatusCode::kAlreadyExists,
                     "this request id made job {}, whose spec is another", id.number));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Handle(CreateJob event, Batch& batch, Tasks& tasks) {
  const std::string& request_id = event.request.request_id();
  const std::string request_key = keys::Request(event.tenant, request_id);
  if (!request_id.empty()) {
    ASSIGN_OR_RETURN(const std::optional<std::string> earlier, batch.Get(request_key));
    if (earlier) {
      const JobId id = ParseJobId(event.tenant, *earlier);
      return Repeat(std::move(event), id, batch);
    }
  }

  ASSIGN_OR_RETURN(const JobId id, NextJobId(event.tenant, batch));
  const JobRecords& job = batch.AddJob(id);
  v1::Job& created = *batch.Change(job).mutable_job();
  created.set_id(std::to_string(id.number));
  created.set_state(v1::JOB_STATE_OPEN);
  *created.mutable_spec() = std::move(*event.request.mutable_spec());
  *created.mutable_create_time() = ToProto(batch.now().wall);
  batch.Put(keys::OpenJob(id), "");
  if (!request_id.empty()) batch.Put(request_key, created.id());

  RETURN_IF_ERROR(Advance(job, /*slots=*/1, batch, tasks));
  batch.Send(std::move(event.reply), ViewOf(job));
  return absl::OkStatus();
}

absl::Status Handle(CancelJob event, Batch& batch, Tasks& tasks) {
  const auto found = batch.Job(ParseJobId(event.tenant, event.request.id()));
  if (absl::IsNotFound(found.status())) {
    batch.Send(std::move(event.reply), found.status());
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const JobRecords* job, found);

  if (job->open()) {
    const proof::Replay replay = ReplayJob(*job, /*slots=*/1);
    const std::string& reason = event.request.reason();
    const proof::Conclusion cancelled = {v1::JOB_STATE_CANCELLED, v1::VERDICT_UNSPECIFIED,
                                         reason.empty() ? "The job was cancelled." : reason};
    // Its last result may have arrived in this very batch.
    RETURN_IF_ERROR(End(*job, replay, replay.decision.value_or(cancelled), batch, tasks));
  }
  batch.Send(std::move(event.reply), ViewOf(*job));
  return absl::OkStatus();
}

absl::Status Advance(const JobRecords& job, int slots, Batch& batch, Tasks& tasks) {
  proof::Replay replay = ReplayJob(job, slots);
  if (replay.decision) return End(job, replay, *replay.decision, batch, tasks);

  std::map<std::string_view, uint32_t> unwanted;
  for (const TaskRecord& task : job.tasks) {
    if (IsUnfinished(task)) unwanted.emplace(task.step(), task.number());
  }
  bool waits = false;
  for (proof::Step& step : replay.steps) {
    if (!step.task) continue;
    waits = true;
    const bool exists = unwanted.erase(step.name) > 0;
    if (!exists) tasks.Add(batch, job, step.name, *std::move(step.task));
  }
  for (const auto& [step, number] : unwanted) RETURN_IF_ERROR(tasks.Drop(batch, job, number));

  if (!waits || job.tasks.size() > kMostTasks) {
    return End(job, replay, Abort("The job's plan cannot end. This is a bug in Faultline."), batch,
               tasks);
  }
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
