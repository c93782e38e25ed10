#include "coordinator/accounts/limits.h"

#include "coordinator/store/keys.h"

namespace faultline::coordinator {
namespace {

absl::StatusOr<uint64_t> CountRecords(const Reader& reader, const std::string& prefix) {
  uint64_t count = 0;
  RETURN_IF_ERROR(reader.Scan({.prefix = prefix}, [&count](auto /*key*/, auto /*value*/) {
    ++count;
    return true;
  }));
  return count;
}

}  // namespace

absl::Status ReserveRecord(Batch& batch, const std::string& tenant, const RecordLimit& limit) {
  // The counter is an upper bound: the last exact count plus all reservations since. Deleting a
  // record does not lower it.
  const std::string key = fmt::format("counter/{}/records/{}", tenant, limit.kind);
  ASSIGN_OR_RETURN(const std::optional<std::string> bound, batch.Get(key));
  uint64_t count = ParseId(bound.value_or(""));
  if (!bound || count >= limit.max) {
    ASSIGN_OR_RETURN(count, CountRecords(batch, fmt::format("{}/{}/", limit.kind, tenant)));
  }
  if (count >= limit.max) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "the tenant has reached its limit of {} {} records; {}", limit.max, limit.kind,
                 limit.remedy);
  }
  batch.Put(key, std::to_string(count + 1));
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
