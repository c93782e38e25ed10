#pragma once

#include <map>
#include <set>
#include <utility>

#include "common/clock.h"
#include "coordinator/core/events.h"
#include "coordinator/store/job_records.h"

namespace faultline::coordinator {

// One turn of the core: the records that it has read and changed, and its effects so far. A job is
// read once and written once, however many events touch it.
class Batch {
 public:
  Batch(const Reader& store, Moment now) : store_(store), now_(now) {}

  const Moment& now() const { return now_; }

  // Plain values. Reads see this batch's writes.
  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const;
  void Put(std::string key, std::string value);
  void Delete(std::string key);

  // The job lives as long as the batch. NotFound if there is none.
  absl::StatusOr<const JobRecords*> Job(const JobId& id);
  const JobRecords& AddJob(const JobId& id);

  // The only way to change a job, so that no change can miss the disk.
  JobRecord& Change(const JobRecords& job);
  TaskRecord& Change(const JobRecords& job, uint32_t task);
  TaskRecord& AddTask(const JobRecords& job);

  template <typename Response>
  void Send(Reply<Response> reply, std::type_identity_t<absl::StatusOr<Response>> response) {
    effects_.replies.emplace_back(
        [reply = std::move(reply), response = std::move(response)]() mutable {
          reply(std::move(response));
        });
  }

  void Note(std::string line) { effects_.notes.push_back(std::move(line)); }

  Effects Finish() &&;

 private:
  struct Loaded {
    JobRecords records;
    bool job_changed = false;
    std::set<uint32_t> changed_tasks;
  };

  const Reader& store_;
  Moment now_;
  std::map<JobId, Loaded> jobs_;
  Effects effects_;
};

}  // namespace faultline::coordinator
