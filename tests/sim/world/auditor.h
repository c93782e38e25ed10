#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/coordinator/support/memory_store.h"
#include "tests/sim/world/ledger_check.h"
#include "tests/sim/world/world.h"

namespace faultline::sim {

// Checks each state of the disk against the one before, and against what really happened. It knows
// the records and the rules, and nothing of how the core works.
class Auditor {
 public:
  explicit Auditor(World& world) : world_(world), ledger_(world) {}

  // Must see every commit by itself, in its instant.
  void Audit(const testing::MemoryStore& disk);

  // As of the last audit.
  const std::map<JobId, JobRecords>& jobs() const { return jobs_; }
  // By the address of each honest tenant's repository that has a test in memory.
  const std::map<std::string, std::string>& test_ids() const { return test_ids_; }

 private:
  // The keys that are new or changed since the last call.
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
  // By tenant: what has been a reason for a job.
  std::set<std::pair<std::string, std::string>> reasons_;
  // By repository, each of which has one test to remember.
  std::map<std::string, std::string> test_ids_;
  // The jobs that have had a task granted in the commit at hand.
  std::set<JobId> granted_;
};

}  // namespace faultline::sim
