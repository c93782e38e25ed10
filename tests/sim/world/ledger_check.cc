#include "tests/sim/world/ledger_check.h"

#include <algorithm>

#include "tests/support/testing.h"

namespace faultline::sim {
namespace {

namespace keys = coordinator::keys;
using testing::Must;

std::string RowName(const std::string& tenant, const std::string& job, uint32_t task,
                    uint32_t attempt) {
  return fmt::format("{}/{}/{}#{}", tenant, job, task, attempt);
}

}  // namespace

void LedgerCheck::Granted(const v1::LeaseId& lease) {
  grant_times_[NameOf(lease)] = world_.timeline.now();
}

void LedgerCheck::Ended(const v1::LeaseId& lease, const coordinator::Attempt& attempt) {
  const std::string name = NameOf(lease);
  const absl::Duration booked = FromProto(attempt.sandbox_time());
  const absl::Duration held = std::max(
      FromProto(attempt.end_time()) - FromProto(attempt.start_time()), absl::ZeroDuration());
  Require(booked >= absl::ZeroDuration() && booked <= held, rules::kMeteredOnce,
          "{} lasted {}, and was booked at {}", name, HumanDuration(held), HumanDuration(booked));

  if (attempt.ending() == v1::ATTEMPT_ENDING_ACCEPTED && lease.tenant() != kHostileTenant) {
    const absl::Duration claimed =
        FromProto(world_.truth.completions.at(name).second.sandbox_time());
    Require(booked == std::min(claimed, held), rules::kMeteredOnce,
            "{} took {}, and was booked at {}", name, HumanDuration(claimed),
            HumanDuration(booked));
  }
  if (attempt.ending() == v1::ATTEMPT_ENDING_DROPPED) {
    // Measured in simulated real time, ignoring clock jumps, and excluding the coordinator's
    // outages.
    const absl::Duration watched =
        world_.timeline.now() - std::max(grant_times_.at(name), world_.truth.listening_since);
    Require(booked <= watched, rules::kMeteredOnce, "{} was watched for {}, and was billed for {}",
            name, HumanDuration(watched), HumanDuration(booked));
  }
  unbooked_[RowName(lease.tenant(), lease.job_id(), lease.task(), lease.attempt())] = attempt;
}

void LedgerCheck::CheckCommit(const std::vector<std::string>& changes,
                              const coordinator::Reader& disk) {
  for (const std::string& key : changes) {
    if (key.starts_with("billed/")) billed_.try_emplace(key);
    if (!key.starts_with("usage/")) continue;
    CheckRow(keys::TenantIn(key), Must(coordinator::RequireRecord<v1::UsageEntry>(disk, key, key)));
  }
  for (const auto& [name, attempt] : unbooked_) {
    Require(false, rules::kMeteredOnce, "{} ended without a row", name);
  }
  for (const auto& [key, sum] : billed_) {
    const auto total = Must(coordinator::GetRecord<google::protobuf::Duration>(disk, key));
    Require(total && FromProto(*total) == sum, rules::kMeteredOnce, "{} is not the sum of its rows",
            key);
  }
}

void LedgerCheck::CheckRow(const std::string& tenant, const v1::UsageEntry& row) {
  const absl::Duration time = FromProto(row.sandbox_time());
  if (row.billed())
    billed_[keys::Billed(tenant, coordinator::MonthOf(FromProto(row.time())))] += time;
  if (row.attempt() == 0) {
    Require(corrections_.insert(row.note()).second, rules::kMeteredOnce, "{} has two rows",
            row.note());
    return;
  }

  const std::string name = RowName(tenant, row.job_id(), row.task(), row.attempt());
  const auto ended = unbooked_.extract(name);
  Require(!ended.empty(), rules::kMeteredOnce, "{} has a row too many", name);
  const coordinator::Attempt& attempt = ended.mapped();
  const RunnerSpec& runner = world_.truth.runners.at(attempt.runner_id());
  const bool wanted = attempt.ending() == v1::ATTEMPT_ENDING_ACCEPTED ||
                      attempt.ending() == v1::ATTEMPT_ENDING_DROPPED ||
                      attempt.ending() == v1::ATTEMPT_ENDING_DECLINED;
  const bool agrees = time == FromProto(attempt.sandbox_time()) && row.billed() == wanted &&
                      row.hosted() == runner.tenant.empty() && row.pool() == runner.pool;
  Require(agrees, rules::kMeteredOnce, "the row of {} is at odds with its attempt", name);
}

}  // namespace faultline::sim
