#include "coordinator/queries/job_queries.h"

#include <algorithm>

#include "common/limits.h"
#include "coordinator/core/job_view.h"
#include "coordinator/store/records.h"

namespace faultline::coordinator {
namespace {

constexpr uint32_t kDefaultPageSize = 50;
constexpr uint32_t kLargestPageSize = 500;
constexpr std::size_t kLargestPageBytes = 2 * kMebibyte;

// Newest first.
absl::StatusOr<std::vector<JobId>> ListIds(const Reader& reader, const std::string& tenant,
                                           const v1::ListJobsRequest& request, std::size_t most) {
  const bool open = request.open_only();
  Range range = {.prefix = open ? keys::OpenJobs(tenant) : keys::Jobs(tenant), .descending = true};
  if (!request.page_token().empty()) {
    const JobId last = ParseJobId(tenant, request.page_token());
    if (last.number == 0) return BadInput("the page token is not from an earlier page");
    range.past = open ? keys::OpenJob(last) : keys::Job(last);
  }
  std::vector<JobId> ids;
  RETURN_IF_ERROR(reader.Scan(range, [&](std::string_view key, auto) {
    ids.push_back(keys::JobIn(key));
    return ids.size() < most;
  }));
  return ids;
}

}  // namespace

absl::StatusOr<v1::Job> GetJob(const Store& store, const JobId& id) {
  ASSIGN_OR_RETURN(const JobRecords job, LoadJob(*store.Snapshot(), id));
  return ViewOf(job);
}

absl::StatusOr<v1::ListJobsResponse> ListJobs(const Store& store, const std::string& tenant,
                                              const v1::ListJobsRequest& request) {
  const uint32_t size =
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kLargestPageSize);
  const std::unique_ptr<Reader> snapshot = store.Snapshot();
  ASSIGN_OR_RETURN(const std::vector<JobId> ids, ListIds(*snapshot, tenant, request, size + 1));

  v1::ListJobsResponse page;
  std::size_t bytes = 0;
  for (const JobId& id : ids) {
    if (std::cmp_equal(page.jobs_size(), size) || bytes > kLargestPageBytes) {
      page.set_next_page_token(page.jobs().rbegin()->id());
      break;
    }
    ASSIGN_OR_RETURN(std::optional<JobRecord> record,
                     GetRecord<JobRecord>(*snapshot, keys::Job(id)));
    if (!record) continue;
    bytes += record->job().ByteSizeLong();
    *page.add_jobs() = std::move(*record->mutable_job());
  }
  return page;
}

}  // namespace faultline::coordinator
