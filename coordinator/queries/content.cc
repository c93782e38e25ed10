#include "coordinator/queries/content.h"

#include "common/ids.h"
#include "common/limits.h"
#include "coordinator/store/job_records.h"
#include "coordinator/store/records.h"

namespace faultline::coordinator {

absl::Status CheckLease(const Reader& reader, const v1::LeaseId& lease, const std::string& runner,
                        uint64_t epoch) {
  const JobId job = ParseJobId(lease.tenant(), lease.job_id());
  ASSIGN_OR_RETURN(const std::optional<TaskRecord> task,
                   GetRecord<TaskRecord>(reader, keys::Task(job, lease.task())));
  const bool current = task && lease.epoch() == epoch && task->state() == v1::TASK_STATE_RUNNING &&
                       std::cmp_equal(task->attempts_size(), lease.attempt()) &&
                       task->attempts().rbegin()->runner_id() == runner;
  return current ? absl::OkStatus() : absl::FailedPreconditionError("the lease is over");
}

absl::Status AppendLog(Store& store, const v1::AppendLogRequest& request) {
  if (request.offset() > kMaxLogBytes || request.data().size() > kMaxLogBytes - request.offset()) {
    return BadInput("a log ends at {} MiB", kMaxLogBytes / kMebibyte);
  }
  const v1::LeaseId& lease = request.lease();
  const std::string key = keys::LogPiece(ParseJobId(lease.tenant(), lease.job_id()), lease.task(),
                                         lease.attempt(), request.offset());
  return store.Commit({{key, request.data()}}, Durability::kUnsynced);
}

absl::StatusOr<v1::ReadLogResponse> ReadLog(const Store& store, const std::string& tenant,
                                            const v1::ReadLogRequest& request) {
  const std::unique_ptr<Reader> snapshot = store.Snapshot();
  const JobId job = ParseJobId(tenant, request.job_id());
  ASSIGN_OR_RETURN(const std::optional<TaskRecord> task,
                   GetRecord<TaskRecord>(*snapshot, keys::Task(job, request.task())));
  if (!task) return absl::NotFoundError("there is no such run");
  const auto latest = static_cast<uint32_t>(task->attempts_size());
  if (request.attempt() > latest) {
    return Error(absl::StatusCode::kNotFound, "the run has had {}", Count(latest, "attempt"));
  }

  v1::ReadLogResponse response;
  response.set_attempt(request.attempt() == 0 ? latest : request.attempt());
  response.set_complete(latest == 0 ? task->state() == v1::TASK_STATE_DROPPED
                                    : response.attempt() < latest ||
                                          task->state() != v1::TASK_STATE_RUNNING);

  std::string& data = *response.mutable_data();
  const Range pieces = {.prefix = keys::Log(job, request.task(), response.attempt())};
  RETURN_IF_ERROR(snapshot->Scan(pieces, [&](std::string_view key, std::string_view piece) {
    const uint64_t start = keys::OffsetIn(key);
    const uint64_t wanted = request.offset() + data.size();
    // A gap is a piece that was lost with the machine before its sync.
    if (start > wanted) data.append(start - wanted, '?');
    if (start + piece.size() > wanted) data += piece.substr(start > wanted ? 0 : wanted - start);
    return true;
  }));
  return response;
}

absl::StatusOr<std::string> PutUpload(Store& store, const std::string& tenant,
                                      const std::string& content) {
  if (content.size() > kMaxUploadBytes) {
    return BadInput("an upload may be at most {} MiB", kMaxUploadBytes / kMebibyte);
  }
  std::string digest = Sha256(content);
  RETURN_IF_ERROR(store.Commit({{keys::Upload(tenant, digest), content}}, Durability::kSynced));
  return digest;
}

absl::StatusOr<std::string> GetUpload(const Reader& reader, const std::string& tenant,
                                      const std::string& digest) {
  ASSIGN_OR_RETURN(std::optional<std::string> content, reader.Get(keys::Upload(tenant, digest)));
  if (!content) return BadInput("nothing with the digest {} was uploaded", Truncate(digest, 64));
  return *std::move(content);
}

}  // namespace faultline::coordinator
