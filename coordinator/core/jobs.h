#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/core/caller.h"
#include "coordinator/core/replay_queue.h"
#include "coordinator/core/tasks.h"
#include "faultline/v1/job_service.pb.h"
#include "proof/plan.h"

namespace faultline::coordinator {

struct Turn;

// The life of a job: its admission, its plan's steps, and its end.
class Jobs {
 public:
  // Indexes a stored job that is open.
  void Restore(LoadedJob& job, const CoreOptions& options, const Moment& now);

  // Ends the restored jobs that are damaged. Those of other rules start again with none of their
  // results, and their attempts stay in the records and the ledger. Comes before a turn's events,
  // so that no old lease is honoured.
  absl::Status ResumeRestored(Turn& turn);

  // Returns the new job, or the one that this request made before. It must have been validated.
  absl::StatusOr<const JobRecords*> Create(const Caller& caller,
                                           const v1::CreateJobRequest& request, Turn& turn);

  // Does nothing to a job that has ended.
  absl::Status Cancel(const JobRecords& job, const std::string& reason, Turn& turn);

  // Ends an open job as bad input.
  absl::Status Refuse(const JobRecords& job, std::string reason, Turn& turn);

  // Replays an open job's plan, and makes its tasks what the plan asks for, or ends it. For
  // a large job that happens in a later turn.
  absl::Status Advance(const JobRecords& job, Turn& turn);

  // Hands the replays of large jobs to other threads. Comes last in a turn.
  absl::Status StartReplays(Turn& turn);

  // The whole view of a small job, and the summary of a large one.
  v1::Job View(const JobRecords& job, Turn& turn) const;

  // Ends the jobs that have waited for too long.
  absl::Status Expire(Turn& turn);
  absl::Time NextDeadline() const {
    const bool has_work = !unresumed_.empty() || replays_.CanStart();
    return has_work ? absl::InfinitePast() : queue_deadlines_.Next();
  }

  std::size_t open() const;

  // The jobs that have ended since the last call.
  std::vector<JobId> TakeEnded() { return std::exchange(ended_, {}); }

 private:
  absl::StatusOr<const JobRecords*> Admit(const Caller& caller, const v1::CreateJobRequest& request,
                                          Turn& turn);
  absl::Status Restart(const JobRecords& job, Turn& turn);
  bool IsLarge(const JobRecords& job, Turn& turn) const;
  absl::Status FinishReplay(LoadedJob& replayed, PlanState state, proof::Replay replay, Turn& turn);
  absl::Status ApplyReplay(const JobRecords& job, const proof::QueuedSteps& queued,
                           proof::Replay replay, Turn& turn);
  // Ends a job that its plan has not concluded, unless the plan concludes it now.
  absl::Status Stop(const JobRecords& job, v1::JobState state, std::string reason, Turn& turn);
  // Without a replay, readers make their own.
  absl::Status End(const JobRecords& job, const proof::Replay* replay,
                   const proof::Conclusion& conclusion, Turn& turn);
  void RestartQueueDeadline(const JobRecords& job, const CoreOptions& options, const Moment& now);

  std::map<std::string, uint32_t> open_by_tenant_;
  scheduler::Deadlines<JobId> queue_deadlines_;
  std::vector<JobId> ended_;
  // Restored jobs that are damaged, or of other rules.
  std::vector<JobId> unresumed_;
  ReplayQueue replays_;
};

}  // namespace faultline::coordinator
