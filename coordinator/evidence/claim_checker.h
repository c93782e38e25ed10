#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "faultline/v1/evidence_service.pb.h"

namespace faultline::coordinator {

// Holds what the memory says against the jobs that it names. Items come in the bundle's order, and
// what is amiss goes into the report.
class ClaimChecker {
 public:
  explicit ClaimChecker(v1::EvidenceReport& report) : report_(report) {}

  void AddAudit(const v1::AuditEvent& event);
  void AddJob(const v1::Job& job);
  void AddRemovedJob(const std::string& id) { removed_jobs_.insert(id); }
  void AddRepository(const v1::KnownRepository& repository);

  void CheckTest(const v1::MemoryTest& test);
  void CheckIncident(const v1::Incident& incident);
  void CheckTrial(const v1::Trial& trial);
  void CheckChecks(const v1::Checks& checks);

 private:
  // Null, and reported, if the bundle does not hold it. `subject` begins the report's sentence.
  const v1::Job* Find(const std::string& id, std::string_view subject);
  const v1::Job* JobOf(const v1::Trial& trial, std::string_view subject);

  void CheckProof(const v1::MemoryTest& test, const std::string& subject);
  void CheckStanding(const v1::MemoryTest& test, const std::string& subject);
  void CheckOne(const v1::Check& check, const v1::Checks& checks, std::string_view kind);

  // Reports "<subject> <otherwise>." unless it holds.
  void Expect(bool holds, std::string_view subject, std::string_view otherwise);

  v1::EvidenceReport& report_;
  std::map<std::string, v1::Job> jobs_;
  std::set<std::string> removed_jobs_;
  std::set<std::string> reported_gaps_;
  std::map<std::string, v1::KnownRepository> repositories_;
  std::map<std::string, std::string> incident_of_test_;
  // Who acted, and when.
  std::set<std::pair<std::string, int64_t>> audited_;
};

}  // namespace faultline::coordinator
