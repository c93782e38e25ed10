#include "coordinator/api/logs.h"

#include <utility>

#include "common/limits.h"
#include "coordinator/store/job_records.h"
#include "coordinator/store/records.h"

namespace faultline::coordinator {

absl::StatusOr<std::vector<Piece>> MissingLogPieces(const Reader& store,
                                                    const v1::AppendLogRequest& request) {
  if (request.offset() > kMaxLogBytes || request.data().size() > kMaxLogBytes - request.offset()) {
    return BadInput("a log ends at {} MiB", kMaxLogBytes / kMebibyte);
  }
  const v1::LeaseId& lease = request.lease();
  const JobId job = ParseJobId(lease.tenant(), lease.job_id());

  // Skip the data that is stored already, so that retries cannot grow a log past its limit.
  uint64_t end = 0;
  const Range stored = {.prefix = keys::Log(job, lease.task(), lease.attempt()),
                        .descending = true};
  RETURN_IF_ERROR(store.Scan(stored, [&end](std::string_view key, std::string_view piece) {
    end = keys::LogPositionIn(key).offset + piece.size();
    return false;
  }));
  const std::string_view data = request.data();
  std::vector<Piece> pieces;
  for (uint64_t start = std::max(end, request.offset()); start < request.offset() + data.size();
       start += kMaxPieceBytes) {
    pieces.push_back({keys::LogPiece(job, lease.task(), lease.attempt(), start),
                      data.substr(start - request.offset(), kMaxPieceBytes)});
  }
  return pieces;
}

absl::StatusOr<v1::ReadLogResponse> ReadLog(const Caller& caller, const v1::ReadLogRequest& request,
                                            const Reader& store) {
  const JobId job = ParseJobId(caller.tenant, request.job_id());
  ASSIGN_OR_RETURN(const auto task,
                   RequireRecord<TaskRecord>(store, keys::Task(job, request.task()), "such run"));
  const auto latest = static_cast<uint32_t>(task.attempts_size());
  if (request.attempt() > latest) {
    return Error(absl::StatusCode::kNotFound, "the run has had {}", Count(latest, "attempt"));
  }

  v1::ReadLogResponse response;
  response.set_attempt(request.attempt() == 0 ? latest : request.attempt());
  response.set_complete(latest == 0 ? task.state() == v1::TASK_STATE_DROPPED
                                    : response.attempt() < latest ||
                                          task.state() != v1::TASK_STATE_RUNNING);

  std::string& data = *response.mutable_data();
  const Range pieces = {.prefix = keys::Log(job, request.task(), response.attempt())};
  RETURN_IF_ERROR(store.Scan(pieces, [&](std::string_view key, std::string_view piece) {
    const uint64_t start = keys::LogPositionIn(key).offset;
    const uint64_t wanted = request.offset() + data.size();
    // A gap means that a piece was lost in a power failure before it was synced.
    if (start > wanted) data.append(start - wanted, '?');
    if (start + piece.size() > wanted) data += piece.substr(start > wanted ? 0 : wanted - start);
    return true;
  }));
  return response;
}

}  // namespace faultline::coordinator
