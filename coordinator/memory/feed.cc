#include "coordinator/memory/feed.h"

#include "coordinator/memory/keys.h"

namespace faultline::coordinator {

absl::Status PublishActivity(Batch& batch, const std::string& tenant, v1::Activity event) {
  ASSIGN_OR_RETURN(const uint64_t number, batch.Next(keys::ActivityCounter(tenant)));
  event.set_number(number);
  *event.mutable_time() = ToProto(batch.now().wall);
  batch.Put(keys::Activity(tenant, number), event);
  batch.PushActivity(keys::Activity(tenant, number));
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
