#include "coordinator/core/jobs.h"

#include <google/protobuf/util/message_differencer.h>

#include "common/rules_version.h"
#include "coordinator/core/admission.h"
#include "coordinator/core/core.h"
#include "coordinator/core/job_view.h"
#include "coordinator/core/needs.h"
#include "coordinator/core/repository_name.h"
#include "coordinator/core/waiting.h"

namespace faultline::coordinator {
namespace {

// A guard against a plan that never ends.
constexpr std::size_t kMostTasks = 20'000;

proof::Conclusion Without(v1::JobState state, std::string reason) {
  return {state, v1::VERDICT_UNSPECIFIED, std::move(reason)};
}

absl::Duration QueueTimeout(const JobRecords& job, const CoreOptions& options) {
  const bool weekly = job.job().spec().priority() == v1::PRIORITY_WEEKLY;
  return weekly ? absl::Hours(7 * 24) : options.queue_timeout;
}

// The job that this request has made before, or null.
absl::StatusOr<const JobRecords*> EarlierJob(const std::string& tenant,
                                             const v1::CreateJobRequest& request, Batch& batch) {
  if (request.request_id().empty()) return nullptr;
  ASSIGN_OR_RETURN(const auto id, batch.Get(keys::Request(tenant, request.request_id())));
  if (!id) return nullptr;
  ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(ParseJobId(tenant, *id)));
  if (!google::protobuf::util::MessageDifferencer::Equals(job->job().spec(), request.spec())) {
    return Error(absl::StatusCode::kAlreadyExists,
                 "this request id made job {}, whose spec is another", *id);
  }
  return job;
}

}  // namespace

void Jobs::Restore(const JobRecords& job, const CoreOptions& options, const Moment& now) {
  ++open_by_tenant_[job.id.tenant];
  RestartQueueDeadline(job, options, now);
  if (RulesOf(job.job()) != kRulesVersion) outdated_.push_back(job.id);
}

absl::Status Jobs::RestartOutdated(Turn& turn) {
  for (const JobId& id : std::exchange(outdated_, {})) {
    ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(id));
    for (const TaskRecord& task : job->tasks) {
      RETURN_IF_ERROR(turn.tasks.Discard(turn.batch, *job, task.number()));
    }
    v1::Job& restarted = *turn.batch.Change(*job).mutable_job();
    restarted.add_warnings(
        fmt::format("The job began under version {} of the rules, and was started again under "
                    "version {}.",
                    RulesOf(restarted), kRulesVersion));
    restarted.set_rules_version(kRulesVersion);
    turn.batch.observations().notes.push_back({id, "started again, as the rules have changed"});
    RETURN_IF_ERROR(Advance(*job, turn));
  }
  return absl::OkStatus();
}

absl::StatusOr<const JobRecords*> Jobs::Create(const Caller& caller,
                                               const v1::CreateJobRequest& request, Turn& turn) {
  ASSIGN_OR_RETURN(const JobRecords* job, EarlierJob(caller.tenant, request, turn.batch));
  if (job == nullptr) {
    ASSIGN_OR_RETURN(job, Admit(caller, request, turn));
    RETURN_IF_ERROR(Advance(*job, turn));
  }
  return job;
}

absl::StatusOr<const JobRecords*> Jobs::Admit(const Caller& caller,
                                              const v1::CreateJobRequest& request, Turn& turn) {
  Batch& batch = turn.batch;
  const std::string& tenant = caller.tenant;
  ASSIGN_OR_RETURN(const Standing standing, StandingOf(batch, tenant, MonthOf(batch.now().wall)));
  ASSIGN_OR_RETURN(std::string warning, AdmitJob(standing, PriorityOf(request.spec()),
                                                 open_by_tenant_[tenant], turn.options));

  ASSIGN_OR_RETURN(const uint64_t number, batch.Next(keys::JobCounter(tenant)));
  const JobRecords& job = batch.AddJob({tenant, number});
  JobRecord& record = batch.Change(job);
  record.set_request_id(request.request_id());
  record.set_self_hosted_only(IsPinned(standing.tenant, request.spec().repository().url()));
  v1::Job& created = *record.mutable_job();
  created.set_id(std::to_string(number));
  created.set_state(v1::JOB_STATE_OPEN);
  created.set_rules_version(kRulesVersion);
  created.set_submitter(caller.name);
  if (!warning.empty()) created.add_warnings(std::move(warning));
  *created.mutable_spec() = request.spec();
  *created.mutable_create_time() = ToProto(batch.now().wall);

  batch.Put(keys::OpenJob(job.id), "");
  if (!request.request_id().empty()) {
    batch.Put(keys::Request(tenant, request.request_id()), created.id());
  }
  ++open_by_tenant_[tenant];
  turn.tasks.news().stirred_tenants.insert(tenant);
  return &job;
}

absl::Status Jobs::Cancel(const JobRecords& job, const std::string& reason, Turn& turn) {
  if (!job.open()) return absl::OkStatus();
  // Its last result may have arrived in this very turn.
  const proof::Replay replay = ReplayJob(job, /*slots=*/1);
  return End(job, replay, replay.decision.value_or(Without(v1::JOB_STATE_CANCELLED, reason)), turn);
}

absl::Status Jobs::Refuse(const JobRecords& job, std::string reason, Turn& turn) {
  return End(job, ReplayJob(job, /*slots=*/1), proof::Conclusion::Refusal(std::move(reason)), turn);
}

absl::Status Jobs::Advance(const JobRecords& job, Turn& turn) {
  proof::Replay replay = ReplayJob(job, turn.fleet.SlotsFor(job, turn.tasks));
  if (replay.decision) return End(job, replay, *replay.decision, turn);

  std::map<std::string_view, uint32_t> unwanted;
  for (const TaskRecord& task : job.tasks) {
    if (IsUnfinished(task)) unwanted.emplace(task.step(), task.number());
  }
  bool waits = false;
  for (proof::Step& step : replay.steps) {
    if (!step.task) continue;
    waits = true;
    const bool exists = unwanted.erase(step.name) > 0;
    if (!exists) turn.tasks.Add(turn.batch, job, step.name, *std::move(step.task));
  }
  for (const auto& [step, number] : unwanted) {
    RETURN_IF_ERROR(turn.tasks.Drop(turn.batch, job, number));
  }

  if (!waits || job.tasks.size() > kMostTasks) {
    const char* const bug = "The job's plan cannot end. This is a bug in Faultline.";
    return End(job, replay, Without(v1::JOB_STATE_ABORTED, bug), turn);
  }
  RestartQueueDeadline(job, turn.options, turn.batch.now());
  return absl::OkStatus();
}

absl::Status Jobs::Expire(Turn& turn) {
  for (const JobId& id : queue_deadlines_.TakeDue(turn.batch.now().steady)) {
    ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(id));
    ASSIGN_OR_RETURN(const std::string why, WhyWaiting(*job, turn));
    if (why.empty()) {
      RestartQueueDeadline(*job, turn.options, turn.batch.now());
      continue;
    }
    std::string reason = fmt::format("No runner took the job's tasks for {}, as {}.",
                                     HumanDuration(QueueTimeout(*job, turn.options)), why);
    RETURN_IF_ERROR(End(*job, ReplayJob(*job, /*slots=*/1),
                        Without(v1::JOB_STATE_ABORTED, std::move(reason)), turn));
  }
  return absl::OkStatus();
}

std::size_t Jobs::open() const {
  std::size_t sum = 0;
  for (const auto& [tenant, count] : open_by_tenant_) sum += count;
  return sum;
}

absl::Status Jobs::End(const JobRecords& job, const proof::Replay& replay,
                       const proof::Conclusion& conclusion, Turn& turn) {
  Batch& batch = turn.batch;
  for (const TaskRecord& task : job.tasks) {
    RETURN_IF_ERROR(turn.tasks.Drop(batch, job, task.number()));
  }

  JobRecord& record = batch.Change(job);
  for (const uint32_t number : PlanOrder(job, replay)) record.add_plan_order(number);
  v1::Job& ended = *record.mutable_job();
  ended.MergeFrom(replay.findings);
  for (v1::RememberedTest& test : *ended.mutable_proofs()) {
    test.set_rules_version(ended.rules_version());
  }
  ended.set_state(conclusion.state);
  ended.set_verdict(conclusion.verdict);
  ended.set_reason(conclusion.reason);
  *ended.mutable_end_time() = ToProto(batch.now().wall);
  *ended.mutable_sandbox_time() = ToProto(SandboxTime(job));

  batch.Delete(keys::OpenJob(job.id));
  --open_by_tenant_[job.id.tenant];
  queue_deadlines_.Clear(job.id);
  ended_.push_back(job.id);

  const std::string& result = conclusion.state == v1::JOB_STATE_CONCLUDED
                                  ? v1::Verdict_Name(conclusion.verdict)
                                  : v1::JobState_Name(conclusion.state);
  batch.observations().job_results.push_back(result);
  batch.observations().notes.push_back({job.id, "ended with " + result});
  return absl::OkStatus();
}

void Jobs::RestartQueueDeadline(const JobRecords& job, const CoreOptions& options,
                                const Moment& now) {
  queue_deadlines_.Set(job.id, now.steady + QueueTimeout(job, options));
}

}  // namespace faultline::coordinator
