#include "coordinator/accounts/limits.h"

#include "coordinator/store/records.h"
#include "faultline/store/v1/limits.pb.h"

namespace faultline::coordinator {
namespace {

constexpr absl::Duration kRecountInterval = absl::Seconds(1);

absl::StatusOr<store::v1::RecordCount> CountRecords(const Batch& batch, const std::string& prefix) {
  store::v1::RecordCount count;
  *count.mutable_count_time() = ToProto(batch.now().wall);
  RETURN_IF_ERROR(batch.Scan({.prefix = prefix}, [&count](auto /*key*/, auto /*value*/) {
    count.set_upper_bound(count.upper_bound() + 1);
    return true;
  }));
  return count;
}

}  // namespace

absl::Status ReserveRecord(Batch& batch, const std::string& tenant, const RecordLimit& limit) {
  const std::string key = fmt::format("counter/{}/records/{}", tenant, limit.kind);
  ASSIGN_OR_RETURN(auto count, GetRecord<store::v1::RecordCount>(batch, key));
  const bool stale = !count || (count->upper_bound() >= limit.max &&
                                AbsDuration(batch.now().wall - FromProto(count->count_time())) >=
                                    kRecountInterval);
  if (stale) {
    ASSIGN_OR_RETURN(count, CountRecords(batch, fmt::format("{}/{}/", limit.kind, tenant)));
    batch.Put(key, *count);
  }
  if (count->upper_bound() >= limit.max) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "the tenant has reached its limit of {} {} records; {}", limit.max, limit.kind,
                 limit.remedy);
  }
  count->set_upper_bound(count->upper_bound() + 1);
  batch.Put(key, *count);
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
