#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/sim/world/world.h"

namespace faultline::sim {

// Checks that a commit books exactly the attempts that it ends, for no more than they can have
// used.
class LedgerCheck {
 public:
  explicit LedgerCheck(const World& world) : world_(world) {}

  // What the commit at hand did.
  void Granted(const v1::LeaseId& lease);
  void Ended(const v1::LeaseId& lease, const coordinator::Attempt& attempt);

  // Comes last. `changes` are the keys that it wrote.
  void CheckCommit(const std::vector<std::string>& changes, const coordinator::Reader& disk);

 private:
  void CheckRow(const std::string& tenant, const v1::UsageEntry& row);

  const World& world_;
  std::map<std::string, absl::Duration> grant_times_;
  // By their names without the epoch.
  std::map<std::string, coordinator::Attempt> unbooked_;
  std::set<std::string> corrections_;
  // By the key of the month's total.
  std::map<std::string, absl::Duration> billed_;
};

}  // namespace faultline::sim
