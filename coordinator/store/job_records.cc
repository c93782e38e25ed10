#include "coordinator/store/job_records.h"

#include <iterator>

#include "coordinator/store/records.h"

namespace faultline::coordinator {

absl::StatusOr<JobRecords> LoadJob(const Reader& reader, const JobId& id) {
  ASSIGN_OR_RETURN(std::optional<JobRecord> record, GetRecord<JobRecord>(reader, keys::Job(id)));
  if (!record) return absl::NotFoundError("there is no such job; `faultline jobs list` shows them");

  ASSIGN_OR_RETURN(std::vector<TaskRecord> tasks,
                   GetRecords<TaskRecord>(reader, {.prefix = keys::Tasks(id)}));
  return JobRecords{
      .id = id,
      .record = *std::move(record),
      .tasks = {std::make_move_iterator(tasks.begin()), std::make_move_iterator(tasks.end())},
  };
}

absl::StatusOr<std::vector<JobId>> ListOpenJobs(const Reader& reader, const std::string& prefix) {
  std::vector<JobId> open;
  RETURN_IF_ERROR(reader.Scan({.prefix = prefix}, [&open](std::string_view key, auto /*value*/) {
    open.push_back(keys::JobIn(key));
    return true;
  }));
  return open;
}

}  // namespace faultline::coordinator
