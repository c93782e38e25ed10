// The methods of AccountService, FleetService, UsageService and ArchiveService.

#include "coordinator/accounts/audit.h"
#include "coordinator/accounts/join_tokens.h"
#include "coordinator/accounts/runners.h"
#include "coordinator/accounts/tenants.h"
#include "coordinator/accounts/tokens.h"
#include "coordinator/accounts/usage.h"
#include "coordinator/accounts/users.h"
#include "coordinator/api/method.h"
#include "coordinator/archive/export.h"
#include "coordinator/archive/retention.h"

namespace faultline::coordinator {
namespace {

absl::StatusOr<v1::Tenant> DeleteTenant(const Caller& caller,
                                        const v1::DeleteTenantRequest& request,
                                        const Backend& backend) {
  ASSIGN_OR_RETURN(v1::Tenant tenant, backend.loop.Ask<v1::Tenant>([&](Batch& batch) {
    return MarkTenantDeleted(caller, request, batch);
  }));
  const RunInLoop in_loop = [&backend](const Event& event) { return backend.loop.Apply(event); };
  RETURN_IF_ERROR(EraseTenant(backend.store, in_loop, tenant.name()));
  return tenant;
}

template <typename Request>
Request WithMonth(Request request) {
  if (request.month().empty()) request.set_month(MonthOf(Now().wall));
  return request;
}

absl::StatusOr<v1::Usage> GetUsageOfMonth(const Caller& caller, const v1::GetUsageRequest& request,
                                          const Reader& store) {
  return GetUsage(caller, WithMonth(request), store);
}

absl::StatusOr<v1::ListUsageEntriesResponse> ListUsageEntriesOfMonth(
    const Caller& caller, const v1::ListUsageEntriesRequest& request, const Reader& store) {
  return ListUsageEntries(caller, WithMonth(request), store);
}

absl::Status AuditRead(const Backend& backend, const Caller& caller, const std::string& tenant,
                       const std::string& action) {
  return backend.loop.Apply([&](Batch& batch) { return Audit(batch, tenant, caller, action); });
}

// Reads `backend.stored`, in which secrets are still encrypted. `backend.store` would decrypt them.
absl::Status Backup(const Backend& backend, const Call& call, const Send& send) {
  RETURN_IF_ERROR(AuditRead(backend, call.caller, kDefaultTenant, "took a backup"));
  return ReadBackup(*backend.stored.Snapshot(), send);
}

absl::Status Export(const Backend& backend, const Call& call, const Send& send) {
  RETURN_IF_ERROR(AuditRead(backend, call.caller, call.caller.tenant, "exported the tenant"));
  return ExportTenant(*backend.store.Snapshot(), call.caller.tenant, send);
}

}  // namespace

// Each row gives the access that a caller needs, and the handler. An InLoop handler runs in the
// coordinator's event loop, which makes all writes. An OutsideLoop handler runs on a worker thread.
std::vector<Method> AccountMethods() {
  using enum Access;
  return {
      InLoop(kOperator, CreateTenant),
      OutsideLoop(kViewer, GetTenant),
      OutsideLoop(kOperator, ListTenants),
      InLoop(kOperator, UpdateTenant),
      InLoop(kOperator, SuspendTenant),
      InLoop(kOperator, ResumeTenant),
      OutsideLoop(kOperator, DeleteTenant),
      InLoop(kAdmin, PinRepository),

      InLoop(kAdmin, SetUser),
      OutsideLoop(kAdmin, ListUsers),
      InLoop(kAdmin, DeleteUser),

      InLoop(kViewer, CreateToken),
      OutsideLoop(kViewer, ListTokens),
      InLoop(kViewer, RevokeToken),
      OutsideLoop(kAdmin, ListAuditEvents),

      InLoop(kAdmin, CreateJoinToken),
      InLoop(kJoinToken, Join),
      InLoop(kViewer, ListRunners),
      InLoop(kAdmin, DrainRunner),
      InLoop(kAdmin, RevokeRunner),

      OutsideLoop(kViewer, GetUsageOfMonth),
      OutsideLoop(kViewer, ListUsageEntriesOfMonth),
      InLoop(kOperator, CorrectUsage),

      Streaming<v1::BackupRequest>(kOperator, Backup),
      Streaming<v1::ExportTenantRequest>(kAdmin, Export),
  };
}

}  // namespace faultline::coordinator
