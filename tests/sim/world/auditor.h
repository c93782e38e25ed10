#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/coordinator/support/memory_store.h"
#include "tests/sim/world/ledger_check.h"
#include "tests/sim/world/world.h"

namespace faultline::sim {

// Checks the invariants: compares each state of the disk with the previous one and with the
// GroundTruth. It depends on the record formats, but not on the core's logic.
class Auditor {
 public:
  explicit Auditor(World& world) : world_(world), ledger_(world) {}

  // Must be called after every commit, before simulated time advances.
  void Audit(const testing::MemoryStore& disk);

  // The jobs as of the last audit.
  const std::map<JobId, JobRecords>& jobs() const { return jobs_; }
  // The id of the memory test of each honest tenant's repository that has one, by address.
  const std::map<std::string, std::string>& test_ids() const { return test_ids_; }

 private:
  // Returns the keys that are new or changed since the last call.
  std::vector<std::string> TakeChanges(const testing::MemoryStore& disk);

  void CheckRecord(const std::string& key, const testing::MemoryStore& disk);
  void CheckAcknowledgedJobs(const testing::MemoryStore& disk) const;
  void CheckAcknowledgedCompletions();
  void CheckJob(const JobRecords& before, const JobRecords& job,
                const std::set<std::string>& changed_keys);
  void CheckNewJob(const JobRecords& job);
  void CheckVerdict(const JobRecords& job);
  void CheckProofs(const JobRecords& job, const testing::MemoryStore& disk);
  void CheckTask(const JobId& id, const coordinator::TaskRecord& before,
                 const coordinator::TaskRecord& task);
  void CheckState(const std::string& name, const coordinator::TaskRecord& task) const;
  void CheckGrant(const v1::LeaseId& lease, const coordinator::TaskRecord& task);
  void CheckEnding(const v1::LeaseId& lease, const coordinator::TaskRecord& task);
  void CheckTenant(const std::string& name, const testing::MemoryStore& disk) const;

  World& world_;
  LedgerCheck ledger_;
  testing::MemoryStore::Records seen_;
  std::map<JobId, JobRecords> jobs_;
  // The tenant and cause, such as a request id, of every job so far. Each may create only one job.
  std::set<std::pair<std::string, std::string>> reasons_;
  std::map<std::string, std::string> test_ids_;
  // The jobs that had a task granted in the current commit.
  std::set<JobId> granted_;
};

}  // namespace faultline::sim
