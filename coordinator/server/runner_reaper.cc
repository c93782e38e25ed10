#include "coordinator/server/runner_reaper.h"

#include "coordinator/accounts/audit.h"
#include "coordinator/store/records.h"
#include "faultline/v1/fleet_service.pb.h"

namespace faultline::coordinator {
namespace {

using google::protobuf::Timestamp;

// Returns the store key of the Timestamp at which the runner was last connected, accurate to an
// hour or better. `owner` is the runner's tenant, or kHostedOwner for a runner that all tenants
// share.
std::string LastSeenKey(std::string_view owner, std::string_view runner) {
  return fmt::format("runner-seen/{}/{}", owner, runner);
}

absl::StatusOr<std::vector<std::string>> AllOwners(const Reader& reader) {
  std::vector<std::string> owners = {kHostedOwner};
  const auto add = [&owners](auto /*key*/, const v1::Tenant& tenant) {
    if (tenant.state() != v1::Tenant::STATE_DELETED) owners.push_back(tenant.name());
    return true;
  };
  RETURN_IF_ERROR(ScanRecords<v1::Tenant>(reader, {.prefix = keys::kAllTenants}, add));
  return owners;
}

absl::Status DeleteRunners(const std::string& owner, const std::set<std::string>& runners,
                           Batch& batch) {
  ASSIGN_OR_RETURN(const auto tokens,
                   GetRecords<store::v1::TokenRecord>(batch, {.prefix = keys::Token(owner)}));
  for (const store::v1::TokenRecord& record : tokens) {
    const v1::Token& token = record.token();
    if (runners.contains(token.runner())) batch.Delete(keys::Token(owner, token.id()));
  }
  for (const std::string& runner : runners) {
    batch.Delete(keys::Runner(owner, runner));
    batch.Delete(LastSeenKey(owner, runner));
  }
  return Audit(batch, owner, {.name = "coordinator"},
               fmt::format("forgot {}", Count(runners.size(), "absent runner")));
}

}  // namespace

absl::Status RunnerReaper::Reap(Batch& batch, const std::set<std::string>& connected) {
  const Moment& now = batch.now();
  const absl::Duration round = std::min(max_absence_ / 4, absl::Hours(1));
  if (round_ends_ == absl::InfinitePast()) round_ends_ = now.steady + round;

  connected_in_round_.insert(connected.begin(), connected.end());
  if (now.steady < round_ends_) return absl::OkStatus();

  ASSIGN_OR_RETURN(const std::vector<std::string> owners, AllOwners(batch));
  for (const std::string& owner : owners) RETURN_IF_ERROR(DeleteAbsentRunners(owner, batch));
  connected_in_round_.clear();
  round_ends_ = now.steady + round;
  return absl::OkStatus();
}

absl::Status RunnerReaper::DeleteAbsentRunners(const std::string& owner, Batch& batch) const {
  const absl::Time now = batch.now().wall;
  ASSIGN_OR_RETURN(const auto runners,
                   GetRecords<v1::Runner>(batch, {.prefix = keys::Runner(owner)}));
  std::set<std::string> absent;
  for (const v1::Runner& runner : runners) {
    const std::string key = LastSeenKey(owner, runner.id());
    ASSIGN_OR_RETURN(const std::optional<Timestamp> seen, GetRecord<Timestamp>(batch, key));
    if (!seen || connected_in_round_.contains(runner.id())) {
      batch.Put(key, ToProto(now));
    } else if (now - FromProto(*seen) >= max_absence_) {
      absent.insert(runner.id());
    }
  }
  return absent.empty() ? absl::OkStatus() : DeleteRunners(owner, absent, batch);
}

}  // namespace faultline::coordinator
