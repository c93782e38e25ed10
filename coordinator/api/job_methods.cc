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

template <typename Request>
absl::StatusOr<v1::Job> ReadJob(const Caller& caller, const Request& request,
                                const Backend& backend) {
  ASSIGN_OR_RETURN(const JobRecords job,
                   LoadJob(*backend.store.Snapshot(), ParseJobId(caller.tenant, request.id())));
  return View(job, backend);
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
      Direct(kViewer, ReadJob<v1::GetJobRequest>),
      Direct(kViewer, ListJobs),
      Direct(kViewer, ReadLog),
      InPool(CallPool::kWatches, Direct(kViewer, ReadJob<v1::WatchJobRequest>)),
  };
}

}  // namespace faultline::coordinator
