#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "common/clock.h"
#include "coordinator/core/effects.h"
#include "coordinator/core/job_cache.h"
#include "coordinator/store/job_records.h"

namespace faultline::coordinator {

// What the core remembers of open jobs from one batch to the next.
struct OpenJobState {
  JobCache cache;
  // The size of each tenant's open jobs, as LoadedJob::Bytes counts.
  absl::flat_hash_map<std::string, std::size_t> bytes_by_tenant;
};

// One turn of the core: the records that it has read and changed, and its effects so far. A job is
// read once and written once, however many events touch it.
class Batch final : public Reader {
 public:
  // Jobs are taken from the memory's cache, if there is one, and Finish leaves the open ones there.
  Batch(const Reader& store, Moment now, OpenJobState* memory = nullptr)
      : store_(store), now_(now), open_jobs_(memory == nullptr ? uncached_ : *memory) {}

  const Moment& now() const { return now_; }

  // Reads see what this batch has put and deleted. Jobs and tasks are read through Job.
  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override;
  absl::Status Scan(const Range& range, const Visitor& visit) const override;
  // The first error of the store itself. Once there is one, the batch must be thrown away.
  const absl::Status& store_status() const { return store_.status(); }

  // Runs `change`. If that fails and has changed no job, what it put and deleted is undone. Changes
  // to jobs stay, with the writes around them, since the queue and the leases have changed too.
  absl::Status Atomically(absl::FunctionRef<absl::Status()> change);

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
  TaskRecord& AddTask(const JobRecords& job, v1::Task task);

  std::shared_ptr<LoadedJob> Loaded(const JobRecords& job) const { return jobs_.at(job.id).job; }

  // Returns the job's size now, and brings OpenBytes up to date with it.
  std::size_t Measure(const JobRecords& job);
  std::size_t OpenBytes(const std::string& tenant) const;

  void RunInBackground(BackgroundWork work) { effects_.background.push_back(std::move(work)); }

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
  // Remembers the first error of the reader beneath it, whatever its callers do with that error.
  class LatchingReader final : public Reader {
   public:
    explicit LatchingReader(const Reader& store) : store_(store) {}

    absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override;
    absl::Status Scan(const Range& range, const Visitor& visit) const override;

    const absl::Status& status() const { return status_; }

   private:
    const Reader& store_;
    mutable absl::Status status_;
  };

  struct Entry {
    std::shared_ptr<LoadedJob> job;
    // Its part of its tenant's open bytes.
    std::size_t counted_bytes = 0;
    bool job_changed = false;
    std::set<uint32_t> changed_tasks;
  };

  // A key, and its entry in the writes before it changed. Unset if it had none.
  using Undo = std::pair<std::string, std::optional<Writes::mapped_type>>;

  void Write(std::string key, std::optional<std::string> value);
  void WriteChanges(Entry& entry);

  LatchingReader store_;
  Moment now_;
  OpenJobState uncached_ = {.cache = JobCache(0)};
  OpenJobState& open_jobs_;
  std::map<JobId, Entry> jobs_;
  // How often a job was handed out to be changed.
  uint64_t job_changes_ = 0;
  // How many calls of Atomically are under way, and their writes in order.
  int depth_ = 0;
  std::vector<Undo> undo_;
  std::vector<std::string> unseen_events_;
  Effects effects_;
};

}  // namespace faultline::coordinator
