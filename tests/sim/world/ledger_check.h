#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/sim/world/world.h"

namespace faultline::sim {

// Checks that each commit adds ledger entries for exactly the attempts that it ends, and that none
// exceeds the attempt's duration.
class LedgerCheck {
 public:
  explicit LedgerCheck(const World& world) : world_(world) {}

  // These two report what the current commit did.
  void Granted(const v1::LeaseId& lease);
  void Ended(const v1::LeaseId& lease, const coordinator::Attempt& attempt);

  // Call this last for each commit. `changes` are the keys that the commit wrote.
  void CheckCommit(const std::vector<std::string>& changes, const coordinator::Reader& disk);

 private:
  void CheckRow(const std::string& tenant, const v1::UsageEntry& row);

  const World& world_;
  std::map<std::string, absl::Duration> grant_times_;
  // Ended attempts whose entry has not been seen, by their lease's name without the epoch.
  std::map<std::string, coordinator::Attempt> unbooked_;
  std::set<std::string> corrections_;
  // The expected monthly totals, by key.
  std::map<std::string, absl::Duration> billed_;
};

}  // namespace faultline::sim
