// Every key in the store. All but the first are `kind/tenant/...`. Numbers are fixed-width hex, so
// keys sort as their numbers do. Changing any of this needs a new format version and a migration.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace faultline::coordinator {

struct JobId {
  std::string tenant;
  // Counted from 1 within the tenant. The API's id is this number in decimal.
  uint64_t number = 0;

  auto operator<=>(const JobId&) const = default;
};

// Text that is no job's id gives the number 0, which no job has.
JobId ParseJobId(std::string tenant, std::string_view id);

namespace keys {

// Meta
inline const std::string kMeta = "meta";

// The number of the tenant's latest job, in decimal.
std::string JobCounter(std::string_view tenant);

// The number of the job that a request made, in decimal.
std::string Request(std::string_view tenant, std::string_view request_id);

// JobRecord
std::string Jobs(std::string_view tenant);
std::string Job(const JobId& job);

// Empty, and there while the job is open.
inline const std::string kAllOpenJobs = "open/";
std::string OpenJobs(std::string_view tenant);
std::string OpenJob(const JobId& job);

// The job that a key from Job or OpenJob names.
JobId JobIn(std::string_view key);

// TaskRecord
std::string Tasks(const JobId& job);
std::string Task(const JobId& job, uint32_t task);

// UsageRecord
std::string Ledger(std::string_view tenant);
std::string Usage(const JobId& job, uint32_t task, uint32_t attempt);

// The bytes of an attempt's log from an offset on. Pieces may overlap.
std::string Log(const JobId& job, uint32_t task, uint32_t attempt);
std::string LogPiece(const JobId& job, uint32_t task, uint32_t attempt, uint64_t offset);
uint64_t OffsetIn(std::string_view key);

// The content.
std::string Upload(std::string_view tenant, std::string_view digest);

// TokenRecord
std::string Token(std::string_view tenant, std::string_view digest);

}  // namespace keys
}  // namespace faultline::coordinator
