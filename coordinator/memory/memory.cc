#include "coordinator/memory/memory.h"

#include <algorithm>
#include <utility>

#include "coordinator/memory/admission.h"
#include "coordinator/memory/checks.h"
#include "coordinator/memory/new_proofs.h"
#include "coordinator/memory/records.h"
#include "coordinator/memory/settings.h"
#include "coordinator/memory/standing.h"
#include "coordinator/memory/weekly.h"

namespace faultline::coordinator {
namespace {

class Memory final : public Overseer {
 public:
  explicit Memory(MemoryOptions options) : options_(std::move(options)) {}

  void WatchCalendarOf(const std::string& tenant) {
    if (options_.keeps_calendar) weekly_.Watch(tenant);
  }

  void WatchProofsOf(const std::string& tenant) {
    if (options_.keeps_calendar) new_proofs_.Watch(tenant);
  }

  absl::Status JobEnded(const JobRecords& job, Turn& turn) override {
    absl::Status status = Remember(job, turn);
    if (status.ok() && !job.job().spec().session_id().empty()) {
      status = FollowWithNewProofs(job, turn);
    }
    if (status.ok()) return status;
    turn.batch.Change(job).mutable_job()->add_warnings(
        fmt::format("The memory could not keep this result: {}.", MessageOf(status)));
    return status;
  }

  void Act(Turn& turn) override {
    weekly_.Act(turn);
    new_proofs_.Act(turn);
    // A follower may announce events of its own.
    while (!turn.batch.unseen_events().empty()) {
      for (const std::string& key : std::exchange(turn.batch.unseen_events(), {})) {
        Isolate(turn.batch, [&] { return ShowToFollowers(key, turn.batch); });
      }
    }
  }

  absl::Time NextDeadline() const override {
    return std::min(weekly_.NextDeadline(), new_proofs_.NextDeadline());
  }

 private:
  static absl::Status Remember(const JobRecords& job, Turn& turn) {
    const v1::JobSpec& spec = job.job().spec();
    if (!job.job().test_id().empty()) {
      return spec.has_time_travel() ? KeepNewProof(job, turn.batch) : KeepVerdict(job, turn.batch);
    }
    if (spec.has_health()) return KeepHealth(job, turn.batch);
    if (!spec.has_admission()) return NoteCheck(job, turn);
    return spec.has_backfill() ? ProveFoundFixes(job, turn) : AdmitProofs(job, turn);
  }

  absl::Status ShowToFollowers(const std::string& key, Batch& batch) {
    const std::string tenant = keys::TenantIn(key);
    ASSIGN_OR_RETURN(const auto event, NeedRecord<v1::Activity>(batch, key, "such event"));
    if (event.type() == kLabsUpdated) WatchCalendarOf(tenant);
    for (const Follower& follow : options_.followers) {
      Isolate(batch, [&] { return follow(tenant, event, batch); });
    }
    return absl::OkStatus();
  }

  MemoryOptions options_;
  WeeklyReproofs weekly_;
  NewProofScheduler new_proofs_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Overseer>> RecoverMemory(const Reader& store,
                                                        MemoryOptions options) {
  auto memory = std::make_unique<Memory>(std::move(options));
  const auto watch = [&memory](std::string_view key, std::string_view /*labs*/) {
    memory->WatchCalendarOf(keys::TenantIn(key));
    return true;
  };
  RETURN_IF_ERROR(store.Scan({.prefix = keys::kAllLabs}, watch));
  RETURN_IF_ERROR(store.Scan({.prefix = keys::kAllTenants}, [&memory](auto key, auto /*tenant*/) {
    memory->WatchProofsOf(keys::TenantIn(key));
    return true;
  }));
  return memory;
}

}  // namespace faultline::coordinator
