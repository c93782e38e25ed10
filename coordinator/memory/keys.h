// The memory's keys in the store, by the rules of coordinator/store/keys.h. An id that is no number
// gives the key of 0, which nothing has.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace faultline::coordinator::keys {

// Labs
inline const std::string kAllLabs = "labs/";
std::string Labs(std::string_view tenant);

// KnownRepository, by its name.
std::string Repositories(std::string_view tenant);
std::string Repository(std::string_view tenant, std::string_view name);

// Incident
std::string IncidentCounter(std::string_view tenant);
std::string Incidents(std::string_view tenant);
std::string Incident(std::string_view tenant, std::string_view id);

// The id of the incident that a request made, and of the first whose fix is a commit.
std::string IncidentRequest(std::string_view tenant, std::string_view request_id);
std::string IncidentOfFix(std::string_view tenant, std::string_view repository,
                          std::string_view commit);

// Trial, in the order of their jobs.
std::string Trials(std::string_view tenant);
std::string Trials(std::string_view tenant, std::string_view incident);
std::string Trial(std::string_view tenant, std::string_view incident, std::string_view job,
                  std::string_view test);

// MemoryTest
std::string TestCounter(std::string_view tenant);
std::string Tests(std::string_view tenant);
std::string Test(std::string_view tenant, std::string_view id);

// The id of each of a repository's tests.
std::string TestsOf(std::string_view tenant, std::string_view repository);
std::string TestOf(std::string_view tenant, std::string_view repository, std::string_view id);

// The number of the tenant's latest job when the tests that guard a repository last changed.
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
