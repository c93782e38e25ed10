// Verifies an evidence bundle, which is a signed export for auditors. Its records about remembered
// tests (the stored regression tests) make claims such as "job 12 proved this test". This file
// checks those claims against the jobs in the same bundle.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "faultline/v1/evidence_service.pb.h"

namespace faultline::coordinator {

// Checks that each test, incident (recorded bug), trial (summary of an ended job) and check on a
// commit agrees with the jobs that it cites, and adds every disagreement to the report. Items must
// be passed in the bundle's order, in which jobs come first.
class ClaimChecker {
 public:
  explicit ClaimChecker(v1::EvidenceReport& report) : report_(report) {}

  void AddAudit(const v1::AuditEvent& event);
  void AddJob(const v1::Job& job);
  // Notes a job that the retention policy deleted before the export. A record that cites such a job
  // cannot be verified, which the report lists as a "gap" and not as a disagreement.
  void AddRemovedJob(const std::string& id) { removed_jobs_.insert(id); }
  void AddRepository(const v1::KnownRepository& repository);

  void CheckTest(const v1::MemoryTest& test);
  void CheckIncident(const v1::Incident& incident);
  void CheckTrial(const v1::Trial& trial);
  // Checks the recorded results of a commit's two checks: the guard, which runs the remembered
  // tests on a proposed change, and the gate, which examines the change's new tests.
  void CheckChecks(const v1::Checks& checks);

 private:
  // Returns the job. If the bundle lacks it, adds that to the report and returns null. `subject`,
  // such as "Test 7", names the record that cites the job, and begins the sentence in the report.
  const v1::Job* FindJob(const std::string& id, std::string_view subject);
  // As FindJob, and also checks that the trial has the job's verdict.
  const v1::Job* CheckTrialJob(const v1::Trial& trial, std::string_view subject);

  void CheckProof(const v1::MemoryTest& test, const std::string& subject);
  void CheckTestStatus(const v1::MemoryTest& test, const std::string& subject);
  void CheckGuardOrGate(const v1::Check& check, const v1::Checks& checks, std::string_view kind);

  // Reports "<subject> <problem>." if the condition is false.
  void Expect(bool condition, std::string_view subject, std::string_view problem);

  v1::EvidenceReport& report_;
  std::map<std::string, v1::Job> jobs_;
  std::set<std::string> removed_jobs_;
  std::set<std::string> reported_gaps_;
  std::map<std::string, v1::KnownRepository> repositories_;
  std::map<std::string, std::string> incident_of_test_;
  // The actor and the time, in Unix nanoseconds, of each audit event.
  std::set<std::pair<std::string, int64_t>> audited_;
};

}  // namespace faultline::coordinator
