// The store keys of the test memory (the stored regression tests and their history). They follow
// the rules in coordinator/store/keys.h, and each comment names the value's type. A non-numeric id
// maps to id 0, which is never used.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace faultline::coordinator::keys {

// Labs (a tenant's opt-in automatic jobs)
inline const std::string kAllLabs = "labs/";
std::string Labs(std::string_view tenant);

// KnownRepository, by its name.
std::string Repositories(std::string_view tenant);
std::string Repository(std::string_view tenant, std::string_view name);

// Incident
std::string IncidentCounter(std::string_view tenant);
std::string Incidents(std::string_view tenant);
std::string Incident(std::string_view tenant, std::string_view id);

// An incident's id: indexed by the request that created it, and by its fix commit.
std::string IncidentRequest(std::string_view tenant, std::string_view request_id);
std::string IncidentOfFix(std::string_view tenant, std::string_view repository,
                          std::string_view commit);

// Trial (the summary of an ended job), in the order of their jobs.
std::string Trials(std::string_view tenant);
std::string Trials(std::string_view tenant, std::string_view incident);
std::string Trial(std::string_view tenant, std::string_view incident, std::string_view job,
                  std::string_view test);

// MemoryTest
std::string TestCounter(std::string_view tenant);
std::string Tests(std::string_view tenant);
std::string Test(std::string_view tenant, std::string_view id);

// A test's id: indexed by its repository.
std::string TestsOf(std::string_view tenant, std::string_view repository);
std::string TestOf(std::string_view tenant, std::string_view repository, std::string_view id);

// The tenant's latest job number at the time when the repository's active tests last changed.
std::string TestsChanged(std::string_view tenant, std::string_view repository);

// WeekRecord
std::string Weeks(std::string_view tenant);
std::string Week(std::string_view tenant, uint32_t week);

// Checks
std::string AllChecks(std::string_view tenant);
std::string Checks(std::string_view tenant, std::string_view repository, std::string_view commit);

// Activity
std::string ActivityCounter(std::string_view tenant);
std::string Feed(std::string_view tenant);
std::string Activity(std::string_view tenant, uint64_t number);

}  // namespace faultline::coordinator::keys
