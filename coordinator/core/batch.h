#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/clock.h"
#include "coordinator/core/effects.h"
#include "coordinator/core/job_cache.h"
#include "coordinator/store/job_records.h"

namespace faultline::coordinator {

// One turn of the core: the records that it has read and changed, and its effects so far. A job is
// read once and written once, however many events touch it.
class Batch final : public Reader {
 public:
  // Jobs are taken from the cache, if there is one, and Finish leaves the open ones there.
  Batch(const Reader& store, Moment now, JobCache* cache = nullptr)
      : store_(store), now_(now), cache_(cache) {}

  const Moment& now() const { return now_; }

  // Reads see what this batch has put and deleted. Jobs and tasks are read through Job.
  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override;
  absl::Status Scan(const Range& range, const Visitor& visit) const override;
  void Put(std::string key, std::string value);
  void Put(std::string key, const google::protobuf::MessageLite& record);
  void Delete(std::string key);

  // Adds one to a counter, and returns it.
  absl::StatusOr<uint64_t> Next(const std::string& counter);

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

  Observations& observations() { return effects_.observations; }

  // The keys of the feed's new events that its followers have yet to see.
  std::vector<std::string>& unseen_events() { return unseen_events_; }

  Effects Finish() &&;

 private:
  struct Loaded {
    std::unique_ptr<JobRecords> records;
    bool job_changed = false;
    std::set<uint32_t> changed_tasks;
  };

  const Reader& store_;
  Moment now_;
  JobCache* cache_;
  std::map<JobId, Loaded> jobs_;
  std::vector<std::string> unseen_events_;
  Effects effects_;
};

}  // namespace faultline::coordinator
