// The methods of JobService.

#include "common/ids.h"
#include "coordinator/api/logs.h"
#include "coordinator/api/method.h"
#include "coordinator/api/piece_writer.h"
#include "coordinator/api/validation.h"
#include "coordinator/core/job_view.h"
#include "coordinator/memory/submission.h"
#include "coordinator/store/pages.h"
#include "coordinator/store/uploads.h"

namespace faultline::coordinator {
namespace {

absl::Status CheckNewJob(const v1::CreateJobRequest& request, const Backend& /*backend*/) {
  return Validate(request);
}

bool NothingRuns(const JobRecords& job) {
  return job.open() &&
         std::ranges::count(job.tasks, v1::TASK_STATE_RUNNING, &TaskRecord::state) == 0;
}

absl::StatusOr<v1::Job> View(const JobRecords& job, const Backend& backend) {
  v1::Job view = ViewOf(job);
  if (NothingRuns(job)) {
    const auto why_waiting = [&job](Batch& batch, JobControl& jobs) {
      return jobs.WhyWaiting(batch, job);
    };
    ASSIGN_OR_RETURN(*view.mutable_waiting_reason(),
                     backend.loop.Ask<std::string>(why_waiting, job.id.tenant));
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

// The response is built outside the event loop, because that is slow for a large job.
absl::StatusOr<v1::Job> CancelJob(const Caller& caller, const v1::CancelJobRequest& request,
                                  const Backend& backend) {
  RETURN_IF_ERROR(Validate(request));
  const std::string reason = request.reason().empty()
                                 ? fmt::format("{} cancelled the job.", caller.name)
                                 : request.reason();
  const auto cancel = [&](Batch& batch, JobControl& jobs) {
    // The index of open jobs is checked first, so that the loop never loads a job that has ended.
    const JobId id = ParseJobId(caller.tenant, request.id());
    ASSIGN_OR_RETURN(const std::optional<std::string> open, batch.Get(keys::OpenJob(id)));
    if (!open) return absl::OkStatus();
    ASSIGN_OR_RETURN(const JobRecords* job, batch.Job(id));
    return jobs.Cancel(batch, *job, reason);
  };
  RETURN_IF_ERROR(backend.loop.Apply(cancel, caller.tenant));
  return ReadJob(caller, request, backend);
}

absl::StatusOr<v1::ListJobsResponse> ListJobs(const Caller& caller,
                                              const v1::ListJobsRequest& request,
                                              const Reader& store) {
  const bool open = request.open_only();
  const Range range = {.prefix = open ? keys::OpenJobs(caller.tenant) : keys::Jobs(caller.tenant),
                       .descending = true};
  v1::ListJobsResponse page;
  const auto add = [&](std::string_view key, std::string_view value) -> absl::StatusOr<bool> {
    const JobId id = keys::JobIn(key);
    // The index of open jobs has empty values, so the record is read separately.
    absl::StatusOr<JobRecord> record =
        open ? RequireRecord<JobRecord>(store, keys::Job(id), "such job")
             : ParseRecord<JobRecord>(key, value);
    if (absl::IsDataLoss(record.status())) record = DamagedJob(id, record.status());
    RETURN_IF_ERROR(record.status());
    // The stored regression tests that a spec lists can be large, so a listing omits them.
    record->mutable_job()->mutable_spec()->clear_tests();
    *page.add_jobs() = std::move(*record->mutable_job());
    return true;
  };
  RETURN_IF_ERROR(FillPage<Unparsed>(store, {range}, request, page, add));
  return page;
}

absl::StatusOr<v1::UploadResponse> Upload(const Caller& caller, const v1::UploadRequest& request,
                                          const Backend& backend) {
  if (request.content().size() > kMaxUploadBytes) {
    return BadInput("an upload may be at most {} MiB", kMaxUploadBytes / kMebibyte);
  }
  RETURN_IF_ERROR(backend.disk.Check(caller.tenant, DiskQuota::Use::kUploads));
  v1::UploadResponse response;
  response.set_digest(Sha256(request.content()));

  // Renew the upload's timestamp before writing its content, so that garbage collection cannot
  // delete the upload in the meantime.
  const auto renew = [&](Batch& batch) {
    batch.Put(keys::UploadTime(caller.tenant, response.digest()), ToProto(batch.now().wall));
    return MissingUploadPieces(batch, caller.tenant, response.digest(), request.content());
  };
  ASSIGN_OR_RETURN(const auto pieces, backend.loop.Ask<std::vector<Piece>>(renew, caller.tenant));
  RETURN_IF_ERROR(WritePieces(backend, caller.tenant, pieces, Durability::kSynced));
  return response;
}

}  // namespace

// Each row gives the access that a caller needs, and the handler. An InLoop handler runs in the
// coordinator's event loop, which makes all writes. An OutsideLoop handler runs on a worker thread.
std::vector<Method> JobMethods() {
  using enum Access;
  return {
      WithDiskQuota(InLoop(kMember, SubmitJob, CheckNewJob)),
      OutsideLoop(kMember, CancelJob),
      InPool(CallPool::kWrites, OutsideLoop(kMember, Upload)),
      OutsideLoop(kViewer, ReadJob<v1::GetJobRequest>),
      OutsideLoop(kViewer, ListJobs),
      OutsideLoop(kViewer, ReadLog),
      InPool(CallPool::kWatches, OutsideLoop(kViewer, ReadJob<v1::WatchJobRequest>)),
  };
}

}  // namespace faultline::coordinator
