// The AccountService methods for tenants.
#pragma once

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"

namespace faultline::coordinator {

absl::StatusOr<v1::Tenant> CreateTenant(const Caller& caller,
                                        const v1::CreateTenantRequest& request, Batch& batch);
absl::StatusOr<v1::Tenant> UpdateTenant(const Caller& caller,
                                        const v1::UpdateTenantRequest& request, Batch& batch);
absl::StatusOr<v1::Tenant> SuspendTenant(const Caller& caller,
                                         const v1::SuspendTenantRequest& request, Batch& batch,
                                         JobControl& jobs);
absl::StatusOr<v1::Tenant> ResumeTenant(const Caller& caller,
                                        const v1::ResumeTenantRequest& request, Batch& batch);
// Pins or unpins a repository. A pinned repository's tasks run only on the tenant's own runners.
absl::StatusOr<v1::Tenant> PinRepository(const Caller& caller,
                                         const v1::PinRepositoryRequest& request, Batch& batch,
                                         JobControl& jobs);

// Replaces the tenant's record with a tombstone. EraseTenant deletes its other records.
absl::StatusOr<v1::Tenant> MarkTenantDeleted(const Caller& caller,
                                             const v1::DeleteTenantRequest& request, Batch& batch);

absl::StatusOr<v1::Tenant> GetTenant(const Caller& caller, const v1::GetTenantRequest& request,
                                     const Reader& store);
absl::StatusOr<v1::ListTenantsResponse> ListTenants(const Caller& caller,
                                                    const v1::ListTenantsRequest& request,
                                                    const Reader& store);

}  // namespace faultline::coordinator
