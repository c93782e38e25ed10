// JobService.

#include "common/ids.h"
#include "coordinator/api/logs.h"
#include "coordinator/api/method.h"
#include "coordinator/api/validation.h"
#include "coordinator/core/job_view.h"
#include "coordinator/core/waiting.h"
#include "coordinator/memory/submission.h"
#include "coordinator/store/pages.h"

namespace faultline::coordinator {
namespace {

constexpr absl::Duration kLongestSilence = absl::Seconds(15);
// Why a job waits can change while the job does not, and a watcher can leave without a word.
constexpr absl::Duration kLookAgain = absl::Seconds(1);

absl::Status CheckNewJob(const v1::CreateJobRequest& request, const Backend& backend) {
  RETURN_IF_ERROR(Validate(request));
  return backend.check_disk();
}

absl::StatusOr<v1::Job> CancelJob(const Caller& caller, const v1::CancelJobRequest& request,
                                  Turn& turn) {
  RETURN_IF_ERROR(Validate(request));
  ASSIGN_OR_RETURN(const JobRecords* job, turn.batch.Job(ParseJobId(caller.tenant, request.id())));
  const std::string reason = request.reason().empty()
                                 ? fmt::format("{} cancelled the job.", caller.name)
                                 : request.reason();
  RETURN_IF_ERROR(turn.jobs.Cancel(*job, reason, turn));
  return ViewOf(*job);
}

bool NothingRuns(const JobRecords& job) {
  return job.open() &&
         std::ranges::count(job.tasks, v1::TASK_STATE_RUNNING, &TaskRecord::state) == 0;
}

absl::StatusOr<v1::Job> View(const JobRecords& job, const Backend& backend) {
  v1::Job view = ViewOf(job);
  if (NothingRuns(job)) {
    ASSIGN_OR_RETURN(
        *view.mutable_waiting_reason(),
        backend.loop.Ask<std::string>([&job](Turn& turn) { return WhyWaiting(job, turn); }));
  }
  return view;
}

absl::StatusOr<v1::Job> GetJob(const Caller& caller, const v1::GetJobRequest& request,
                               const Backend& backend) {
  ASSIGN_OR_RETURN(const JobRecords job,
                   LoadJob(*backend.store.Snapshot(), ParseJobId(caller.tenant, request.id())));
  return View(job, backend);
}

absl::Status WatchJob(const Backend& backend, const Call& call, const Send& send) {
  using Wake = Watchers::Watch::Wake;
  const JobId id = ParseJobId(call.caller.tenant, call.As<v1::WatchJobRequest>().id());
  Watchers::Watch watch(backend.watchers, id);
  while (true) {
    ASSIGN_OR_RETURN(const JobRecords job, LoadJob(*backend.store.Snapshot(), id));
    ASSIGN_OR_RETURN(const v1::Job view, View(job, backend));
    RETURN_IF_ERROR(send(view));
    if (!job.open()) return absl::OkStatus();

    const absl::Time resend = SteadyNow() + (NothingRuns(job) ? kLookAgain : kLongestSilence);
    Wake wake = Wake::kTimeout;
    while (wake == Wake::kTimeout && SteadyNow() < resend) {
      wake = watch.Wait(kLookAgain);
      if (wake == Wake::kClosed) return absl::UnavailableError("the coordinator is stopping");
      RETURN_IF_ERROR(call.still_wanted());
    }
  }
}

absl::StatusOr<v1::ListJobsResponse> ListJobs(const Caller& caller,
                                              const v1::ListJobsRequest& request,
                                              const Reader& store) {
  const bool open = request.open_only();
  const Range range = {.prefix = open ? keys::OpenJobs(caller.tenant) : keys::Jobs(caller.tenant),
                       .descending = true};
  v1::ListJobsResponse page;
  const auto add = [&](std::string_view key, JobRecord record) -> absl::StatusOr<bool> {
    // The index of open jobs holds no records.
    if (open) {
      ASSIGN_OR_RETURN(record,
                       NeedRecord<JobRecord>(store, keys::Job(keys::JobIn(key)), "such job"));
    }
    record.mutable_job()->mutable_spec()->clear_tests();
    *page.add_jobs() = std::move(*record.mutable_job());
    return true;
  };
  RETURN_IF_ERROR(FillPage<JobRecord>(store, {range}, request, page, add));
  return page;
}

absl::StatusOr<v1::UploadResponse> Upload(const Caller& caller, const v1::UploadRequest& request,
                                          const Backend& backend) {
  if (request.content().size() > kMaxUploadBytes) {
    return BadInput("an upload may be at most {} MiB", kMaxUploadBytes / kMebibyte);
  }
  RETURN_IF_ERROR(backend.check_disk());
  v1::UploadResponse response;
  response.set_digest(Sha256(request.content()));
  const Writes writes = {{keys::Upload(caller.tenant, response.digest()), request.content()},
                         {keys::UploadTime(caller.tenant, response.digest()),
                          ToProto(Now().wall).SerializeAsString()}};
  const absl::ReaderMutexLock lock(&backend.uploads);
  RETURN_IF_ERROR(backend.store.Commit(writes, Durability::kSynced));
  return response;
}

}  // namespace

std::vector<Method> JobMethods() {
  using enum Access;
  return {
      InLoop(kMember, SubmitJob, CheckNewJob),
      InLoop(kMember, CancelJob),
      Direct(kMember, Upload),
      Direct(kViewer, GetJob),
      Direct(kViewer, ListJobs),
      Direct(kViewer, ReadLog),
      Streaming<v1::WatchJobRequest>(kViewer, WatchJob),
  };
}

}  // namespace faultline::coordinator
