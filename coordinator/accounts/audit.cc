#include "coordinator/accounts/audit.h"

#include "coordinator/store/pages.h"

namespace faultline::coordinator {

absl::Status Audit(Batch& batch, const std::string& owner, const Caller& caller,
                   std::string action) {
  const std::string& tenant = owner == kHostedOwner ? kDefaultTenant : owner;
  v1::AuditEvent event;
  *event.mutable_time() = ToProto(batch.now().wall);
  event.set_actor(caller.name);
  event.set_action(std::move(action));
  ASSIGN_OR_RETURN(const uint64_t number, batch.Next(keys::AuditCounter(tenant)));
  batch.Put(keys::AuditEvent(tenant, number), event);
  return absl::OkStatus();
}

absl::StatusOr<v1::ListAuditEventsResponse> ListAuditEvents(
    const Caller& caller, const v1::ListAuditEventsRequest& request, const Reader& store) {
  return ReadPage(store, {.prefix = keys::AuditLog(caller.tenant), .descending = true}, request,
                  &v1::ListAuditEventsResponse::add_events);
}

}  // namespace faultline::coordinator
