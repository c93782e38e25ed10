#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/core/caller.h"
#include "coordinator/core/tasks.h"
#include "faultline/v1/job_service.pb.h"
#include "proof/plan.h"

namespace faultline::coordinator {

struct Turn;

// The life of a job: its admission, its plan's steps, and its end.
class Jobs {
 public:
  // Indexes a stored job that is open.
  void Restore(const JobRecords& job, const CoreOptions& options, const Moment& now);

  // Starts the restored jobs of other rules again, with none of their results. Their attempts stay
  // in the records and the ledger. Comes before a turn's events, so that no old lease is honoured.
  absl::Status RestartOutdated(Turn& turn);

  // Returns the new job, or the one that this request made before. It must have been validated.
  absl::StatusOr<const JobRecords*> Create(const Caller& caller,
                                           const v1::CreateJobRequest& request, Turn& turn);

  // Does nothing to a job that has ended.
  absl::Status Cancel(const JobRecords& job, const std::string& reason, Turn& turn);

  // Ends an open job as bad input.
  absl::Status Refuse(const JobRecords& job, std::string reason, Turn& turn);

  // Replays an open job's plan, and makes its tasks what the plan asks for, or ends it.
  absl::Status Advance(const JobRecords& job, Turn& turn);

  // Ends the jobs that have waited for too long.
  absl::Status Expire(Turn& turn);
  absl::Time NextDeadline() const {
    return outdated_.empty() ? queue_deadlines_.Next() : absl::InfinitePast();
  }

  std::size_t open() const;

  // The jobs that have ended since the last call.
  std::vector<JobId> TakeEnded() { return std::exchange(ended_, {}); }

 private:
  absl::StatusOr<const JobRecords*> Admit(const Caller& caller, const v1::CreateJobRequest& request,
                                          Turn& turn);
  absl::Status End(const JobRecords& job, const proof::Replay& replay,
                   const proof::Conclusion& conclusion, Turn& turn);
  void RestartQueueDeadline(const JobRecords& job, const CoreOptions& options, const Moment& now);

  std::map<std::string, uint32_t> open_by_tenant_;
  scheduler::Deadlines<JobId> queue_deadlines_;
  std::vector<JobId> ended_;
  // Open jobs of other rules.
  std::vector<JobId> outdated_;
};

}  // namespace faultline::coordinator
