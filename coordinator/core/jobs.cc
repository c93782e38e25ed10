#include "coordinator/core/jobs.h"

#include <google/protobuf/util/message_differencer.h>

#include "common/limits.h"
#include "common/rules_version.h"
#include "coordinator/core/admission.h"
#include "coordinator/core/core.h"
#include "coordinator/core/job_view.h"
#include "coordinator/core/repository_name.h"
#include "coordinator/core/requirements.h"
#include "coordinator/core/waiting.h"

namespace faultline::coordinator {
namespace {

// Findings can quote one result many times.
constexpr std::size_t kMaxFindingsBytes = 16 * kMebibyte;

proof::Conclusion ConclusionWithoutVerdict(v1::JobState state, std::string reason) {
  return {state, v1::VERDICT_UNSPECIFIED, std::move(reason)};
}

absl::Duration QueueTimeout(const JobRecords& job, const CoreOptions& options) {
  const bool weekly = job.job().spec().priority() == v1::PRIORITY_WEEKLY;
  return weekly ? absl::Hours(7 * 24) : options.queue_timeout;
}

proof::Replay ReplayPlan(const v1::JobSpec& spec, int slots, PlanState& state) {
  return proof::ReplayPlan(spec, state.results, slots, state.queued, state.progress);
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

void Jobs::Restore(LoadedJob& job, const CoreOptions& options, const Moment& now) {
  const JobRecords& records = job.records();
  ++open_by_tenant_[records.id.tenant];
  RestartQueueDeadline(records, options, now);
  if (!records.damage.empty() || RulesVersionOf(records.job()) != kRulesVersion) {
    unresumed_.push_back(records.id);
  } else if (job.Bytes() > options.max_inline_replay_bytes) {
    // Its last result may have been stored and not yet replayed.
    replays_.Add(records.id);
  }
}

absl::Status Jobs::ResumeRestored(Turn& turn) {
  for (const JobId& id : std::exchange(unresumed_, {})) {
    ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(id));
    if (job->damage.empty()) RETURN_IF_ERROR(Restart(*job, turn));
    RETURN_IF_ERROR(Advance(*job, turn));
  }
  return absl::OkStatus();
}

absl::Status Jobs::Restart(const JobRecords& job, Turn& turn) {
  for (const TaskRecord& task : job.tasks) {
    RETURN_IF_ERROR(turn.tasks.Discard(turn.batch, job, task.number()));
  }
  v1::Job& restarted = *turn.batch.Change(job).mutable_job();
  restarted.add_warnings(fmt::format(
      "The job began under version {} of the rules, and was started again under version {}.",
      RulesVersionOf(restarted), kRulesVersion));
  restarted.set_rules_version(kRulesVersion);
  turn.batch.observations().notes.push_back({job.id, "started again, as the rules have changed"});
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
  ASSIGN_OR_RETURN(const QuotaUsage quota_usage,
                   ReadQuotaUsage(batch, tenant, MonthOf(batch.now().wall)));
  ASSIGN_OR_RETURN(std::string warning, AdmitJob(quota_usage, PriorityOf(request.spec()),
                                                 open_by_tenant_[tenant], turn.options));
  RETURN_IF_ERROR(CheckRoomForJob(tenant, batch.OpenBytes(tenant), turn.options));

  ASSIGN_OR_RETURN(const uint64_t number, batch.Next(keys::JobCounter(tenant)));
  const JobRecords& job = batch.AddJob({tenant, number});
  JobRecord& record = batch.Change(job);
  record.set_request_id(request.request_id());
  record.set_parsed_bytes(ParsedBytes(request.spec()));
  record.set_self_hosted_only(IsPinned(quota_usage.tenant, request.spec().repository().url()));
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
  return Stop(job, v1::JOB_STATE_CANCELLED, reason, turn);
}

absl::Status Jobs::Stop(const JobRecords& job, v1::JobState state, std::string reason, Turn& turn) {
  const proof::Conclusion stopped = ConclusionWithoutVerdict(state, std::move(reason));
  if (IsLarge(job, turn)) return End(job, nullptr, stopped, turn);
  // Its last result may have arrived in this very turn.
  const proof::Replay replay = ReplayFindings(job);
  return End(job, &replay, replay.decision.value_or(stopped), turn);
}

// A plan that has no task yet has read nothing but its spec, and is quick.
bool Jobs::IsLarge(const JobRecords& job, Turn& turn) const {
  return replays_.Contains(job.id) ||
         (!job.tasks.empty() && turn.batch.Measure(job) > turn.options.max_inline_replay_bytes);
}

v1::Job Jobs::View(const JobRecords& job, Turn& turn) const {
  return IsLarge(job, turn) ? SummaryOf(job) : ViewOf(job);
}

absl::Status Jobs::Refuse(const JobRecords& job, std::string reason, Turn& turn) {
  return Stop(job, v1::JOB_STATE_REFUSED, std::move(reason), turn);
}

absl::Status Jobs::Advance(const JobRecords& job, Turn& turn) {
  if (!job.damage.empty()) {
    return Stop(job, v1::JOB_STATE_ABORTED,
                fmt::format("The stored record {} is damaged. Run the job again.", job.damage),
                turn);
  }
  const std::size_t bytes = turn.batch.Measure(job);
  if (auto why = WhyTooLarge(bytes, turn.batch.OpenBytes(job.id.tenant), turn.options)) {
    return Stop(job, v1::JOB_STATE_ABORTED, *std::move(why), turn);
  }
  RestartQueueDeadline(job, turn.options, turn.batch.now());
  if (IsLarge(job, turn)) {
    replays_.Add(job.id);
    return absl::OkStatus();
  }

  LoadedJob& loaded = *turn.batch.Loaded(job);
  PlanState state = loaded.TakePlanState();
  const int slots = turn.fleet.SlotsFor(job, state.queued, turn.tasks);
  absl::Status followed =
      ApplyReplay(job, state.queued, ReplayPlan(job.job().spec(), slots, state), turn);
  loaded.ReturnPlanState(std::move(state));
  return followed;
}

absl::Status Jobs::StartReplays(Turn& turn) {
  while (const std::optional<JobId> id = replays_.Start()) {
    const absl::StatusOr<const JobRecords*> job = turn.batch.Job(*id);
    if (!job.ok() || !(*job)->open()) {
      replays_.Finish(*id);
      continue;
    }
    const std::shared_ptr<LoadedJob> loaded = turn.batch.Loaded(**job);
    const auto state = std::make_shared<PlanState>(loaded->TakePlanState());
    const int slots = turn.fleet.SlotsFor(**job, state->queued, turn.tasks);
    const auto run = [loaded, state, slots, spec = &(*job)->job().spec()]() -> Event {
      const auto replay = std::make_shared<proof::Replay>(ReplayPlan(*spec, slots, *state));
      return [loaded, state, replay](Turn& later) {
        return later.jobs.FinishReplay(*loaded, std::move(*state), std::move(*replay), later);
      };
    };
    turn.batch.RunInBackground({id->tenant, run});
  }
  return absl::OkStatus();
}

// Results that arrived meanwhile have queued the job again, and a plan's decision on fewer stands.
absl::Status Jobs::FinishReplay(LoadedJob& replayed, PlanState state, proof::Replay replay,
                                Turn& turn) {
  replays_.Finish(replayed.records().id);
  // This is another object than `replayed` if the job has left the cache since.
  ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(replayed.records().id));
  if (!job->open()) return absl::OkStatus();
  absl::Status followed = ApplyReplay(*job, state.queued, std::move(replay), turn);
  replayed.ReturnPlanState(std::move(state));
  return followed;
}

// `queued` is what the replay saw.
absl::Status Jobs::ApplyReplay(const JobRecords& job, const proof::QueuedSteps& queued,
                               proof::Replay replay, Turn& turn) {
  if (replay.decision && replay.findings.ByteSizeLong() > kMaxFindingsBytes) {
    std::string reason =
        fmt::format("The job's findings take over {} MiB, which is the limit. Split the job.",
                    kMaxFindingsBytes / kMebibyte);
    return End(job, nullptr, ConclusionWithoutVerdict(v1::JOB_STATE_ABORTED, std::move(reason)),
               turn);
  }
  if (replay.decision) return End(job, &replay, *replay.decision, turn);
  if (replay.awaited.empty()) {
    const char* const bug = "The job's plan cannot end. This is a bug in Faultline.";
    return End(job, nullptr, ConclusionWithoutVerdict(v1::JOB_STATE_ABORTED, bug), turn);
  }

  for (proof::Step& step : replay.steps) {
    if (step.task) turn.tasks.Add(turn.batch, job, step.name, *std::move(step.task));
  }
  const std::set<std::string_view> awaited(replay.awaited.begin(), replay.awaited.end());
  for (const auto& [step, number] : queued) {
    if (!awaited.contains(step)) RETURN_IF_ERROR(turn.tasks.Drop(turn.batch, job, number));
  }
  turn.batch.Measure(job);
  return absl::OkStatus();
}

absl::Status Jobs::Expire(Turn& turn) {
  for (const JobId& id : queue_deadlines_.TakeDue(turn.batch.now().steady)) {
    ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(id));
    const std::string why = WhyWaiting(*job, turn).value_or("its tenant's records are damaged");
    if (why.empty()) {
      RestartQueueDeadline(*job, turn.options, turn.batch.now());
      continue;
    }
    std::string reason = fmt::format("No runner took the job's tasks for {}, as {}.",
                                     HumanDuration(QueueTimeout(*job, turn.options)), why);
    RETURN_IF_ERROR(Stop(*job, v1::JOB_STATE_ABORTED, std::move(reason), turn));
  }
  return absl::OkStatus();
}

std::size_t Jobs::open() const {
  std::size_t sum = 0;
  for (const auto& [tenant, count] : open_by_tenant_) sum += count;
  return sum;
}

absl::Status Jobs::End(const JobRecords& job, const proof::Replay* replay,
                       const proof::Conclusion& conclusion, Turn& turn) {
  Batch& batch = turn.batch;
  for (const TaskRecord& task : job.tasks) {
    RETURN_IF_ERROR(turn.tasks.Drop(batch, job, task.number()));
  }

  JobRecord& record = batch.Change(job);
  v1::Job& ended = *record.mutable_job();
  if (replay == nullptr) {
    record.set_lacks_findings(true);
  } else {
    for (const uint32_t number : PlanOrder(job, *replay)) record.add_plan_order(number);
    ended.MergeFrom(replay->findings);
  }
  for (v1::RememberedTest& test : *ended.mutable_proofs()) {
    test.set_rules_version(ended.rules_version());
  }
  ended.set_state(conclusion.state);
  ended.set_verdict(conclusion.verdict);
  ended.set_reason(conclusion.reason);
  *ended.mutable_end_time() = ToProto(batch.now().wall);
  *ended.mutable_sandbox_time() = ToProto(SandboxTime(job));

  batch.Delete(keys::OpenJob(job.id));
  batch.Measure(job);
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
