#include "coordinator/memory/weekly.h"

#include <algorithm>

#include "coordinator/memory/feed.h"
#include "coordinator/memory/internal_jobs.h"
#include "coordinator/memory/records.h"
#include "coordinator/memory/settings.h"
#include "scheduler/weeks.h"

namespace faultline::coordinator {
namespace {

using store::v1::WeekRecord;

// The longest wait between two looks at a tenant's schedule. Waits use the steady clock, so this
// bounds how long a jump of the wall clock goes unnoticed.
constexpr absl::Duration kMaxPause = absl::Minutes(30);
// Bounds the time that one step of the event loop spends on starting overdue jobs.
constexpr int kMaxTestsPerStep = 100;

absl::Status ReportMissed(Batch& batch, const std::string& tenant, std::string text) {
  v1::Activity event;
  event.set_type("reproof.missed");
  event.set_text(std::move(text));
  return PublishActivity(batch, tenant, std::move(event));
}

// Publishes an event for the re-proofs (checks that a test still catches its bug) that were missed
// from week `first` until before `week`.
absl::Status CloseEarlierWeeks(Batch& batch, const std::string& tenant, uint32_t first,
                               uint32_t week) {
  uint32_t unvisited = week;
  std::optional<WeekRecord> last;
  for (; unvisited > first; --unvisited) {
    ASSIGN_OR_RETURN(last, GetRecord<WeekRecord>(batch, keys::Week(tenant, unvisited - 1)));
    if (last) break;
  }

  if (last && !last->closed() && last->done() < last->tests()) {
    RETURN_IF_ERROR(ReportMissed(
        batch, tenant,
        fmt::format("The week of {} ended with {} not re-proved: the quota or the queue had no "
                    "room, or the coordinator was down.",
                    scheduler::WeekStartDate(unvisited - 1),
                    Count(last->tests() - last->done(), "test"))));
    last->set_closed(true);
    batch.Put(keys::Week(tenant, unvisited - 1), *last);
  }
  if (unvisited == week) return absl::OkStatus();
  return ReportMissed(
      batch, tenant,
      fmt::format("No test was re-proved in {} from {}: the coordinator was down, "
                  "or its clock jumped.",
                  Count(week - unvisited, "week"), scheduler::WeekStartDate(unvisited)));
}

// Returns the week's progress record, and creates it on the first call in that week. Tests are
// numbered from 1, so the record needs only two counts: the `tests` that existed then, and how many
// of them are `done`. `first` is the first week of the tenant's schedule.
absl::StatusOr<WeekRecord> OpenWeek(Batch& batch, const std::string& tenant, uint32_t first,
                                    uint32_t week) {
  ASSIGN_OR_RETURN(const auto stored, GetRecord<WeekRecord>(batch, keys::Week(tenant, week)));
  if (stored) return *stored;

  ASSIGN_OR_RETURN(const auto tests, batch.Get(keys::TestCounter(tenant)));
  WeekRecord record;
  record.set_tests(ParseId(tests.value_or("")));
  if (record.tests() > 0) RETURN_IF_ERROR(CloseEarlierWeeks(batch, tenant, first, week));
  batch.Put(keys::Week(tenant, week), record);
  return record;
}

// Starts the re-proofs that are due. Returns the wall time at which the next one is due.
absl::StatusOr<absl::Time> StartDue(const std::string& tenant, uint32_t week, WeekRecord record,
                                    Batch& batch, JobControl& jobs) {
  const absl::Time now = batch.now().wall;
  const Caller scheduler_caller = {.tenant = tenant, .name = "faultline:weekly"};
  for (int taken = 0; record.done() < record.tests(); ++taken) {
    const absl::Time due = scheduler::WeeklySlot(week, tenant, record.done(), record.tests());
    if (due > now || taken == kMaxTestsPerStep) return due;

    absl::StatusOr<v1::MemoryTest> test =
        RequireTest(batch, tenant, std::to_string(record.done() + 1));
    absl::Status started =
        test.ok()
            ? StartWeeklyReproof(scheduler_caller, *std::move(test), week, "", batch, jobs).status()
            : test.status();
    if (IsStoreFailure(started)) return started;
    // The tenant is suspended or at a limit. Retry later.
    if (!started.ok()) return now + kMaxPause;

    record.set_done(record.done() + 1);
    batch.Put(keys::Week(tenant, week), record);
  }
  return scheduler::StartOfWeek(week + 1);
}

}  // namespace

void WeeklyReproofs::OnStep(Batch& batch, JobControl& jobs) {
  for (const std::string& tenant : next_run_.TakeDue(batch.now().steady)) {
    batch.RunIsolated([&] { return RunSchedule(tenant, batch, jobs); });
  }
}

absl::Status WeeklyReproofs::RunSchedule(const std::string& tenant, Batch& batch,
                                         JobControl& jobs) {
  const Moment& now = batch.now();
  // Labs holds the tenant's settings for opt-in automatic jobs.
  ASSIGN_OR_RETURN(const v1::Labs labs, LabsOf(batch, tenant));
  if (!labs.weekly_reproof()) return absl::OkStatus();

  // Set a retry first, in case the rest of this function fails.
  next_run_.Set(tenant, now.steady + kMaxPause);
  const uint32_t week = scheduler::WeekOf(now.wall);
  const uint32_t first = scheduler::WeekOf(FromProto(labs.weekly_since())) + 1;
  absl::Time next = scheduler::StartOfWeek(first);
  if (week >= first) {
    ASSIGN_OR_RETURN(WeekRecord record, OpenWeek(batch, tenant, first, week));
    ASSIGN_OR_RETURN(next, StartDue(tenant, week, std::move(record), batch, jobs));
  }
  next_run_.Set(tenant,
                now.steady + std::clamp(next - now.wall, absl::Milliseconds(50), kMaxPause));
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
