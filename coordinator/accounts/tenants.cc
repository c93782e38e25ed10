#include "coordinator/accounts/tenants.h"

#include "coordinator/accounts/audit.h"
#include "coordinator/accounts/names.h"
#include "coordinator/core/repository_name.h"
#include "coordinator/store/pages.h"

namespace faultline::coordinator {
namespace {

constexpr int kMaxPins = 1000;
constexpr std::size_t kMaxPinBytes = 500;

absl::StatusOr<v1::Tenant> LiveTenant(const Reader& store, const std::string& name) {
  ASSIGN_OR_RETURN(v1::Tenant tenant,
                   RequireRecord<v1::Tenant>(store, keys::Tenant(name), "tenant " + name));
  if (tenant.state() != v1::Tenant::STATE_DELETED) return tenant;
  return Error(absl::StatusCode::kNotFound, "the tenant {} has been deleted", name);
}

absl::Status SetLimits(const v1::TenantLimits& asked, v1::Tenant& tenant) {
  if (FromProto(asked.monthly_quota()) < absl::ZeroDuration()) {
    return BadInput("a quota cannot be negative");
  }
  v1::TenantLimits& limits = *tenant.mutable_limits();
  if (asked.has_monthly_quota()) *limits.mutable_monthly_quota() = asked.monthly_quota();
  if (asked.has_max_running()) limits.set_max_running(asked.max_running());
  return absl::OkStatus();
}

std::string Describe(const v1::TenantLimits& limits) {
  const double hours = absl::ToDoubleHours(FromProto(limits.monthly_quota()));
  return fmt::format(
      "{} and {}", hours > 0 ? fmt::format("a quota of {:g} hours", hours) : "no quota",
      limits.max_running() > 0 ? "at most " + Count(limits.max_running(), "running task")
                               : "no limit on running tasks");
}

absl::StatusOr<v1::Tenant> Save(v1::Tenant tenant, const Caller& caller, std::string action,
                                Batch& batch) {
  batch.Put(keys::Tenant(tenant.name()), tenant);
  RETURN_IF_ERROR(Audit(batch, tenant.name(), caller, std::move(action)));
  return tenant;
}

absl::StatusOr<std::vector<const JobRecords*>> OpenJobsOf(const std::string& tenant, Batch& batch) {
  ASSIGN_OR_RETURN(const std::vector<JobId> ids, ListOpenJobs(batch, keys::OpenJobs(tenant)));
  std::vector<const JobRecords*> jobs;
  for (const JobId& id : ids) {
    ASSIGN_OR_RETURN(jobs.emplace_back(), batch.Job(id));
  }
  return jobs;
}

// Applies the tenant's pins to its open jobs. A pin names a repository or an organisation whose
// jobs may run only on the tenant's own runners.
absl::Status ApplyPins(const v1::Tenant& tenant, Batch& batch, JobControl& jobs) {
  ASSIGN_OR_RETURN(const auto open, OpenJobsOf(tenant.name(), batch));
  for (const JobRecords* job : open) {
    const bool pinned = IsPinned(tenant, job->job().spec().repository().url());
    RETURN_IF_ERROR(jobs.SetSelfHostedOnly(batch, *job, pinned));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Tenant> CreateTenant(const Caller& caller,
                                        const v1::CreateTenantRequest& request, Batch& batch) {
  RETURN_IF_ERROR(CheckName("tenant", request.name()));
  v1::Tenant tenant;
  tenant.set_name(request.name());
  tenant.set_state(v1::Tenant::STATE_ACTIVE);
  *tenant.mutable_create_time() = ToProto(batch.now().wall);
  RETURN_IF_ERROR(SetLimits(request.limits(), tenant));
  const std::string limits = Describe(tenant.limits());

  ASSIGN_OR_RETURN(const auto earlier, GetRecord<v1::Tenant>(batch, keys::Tenant(tenant.name())));
  if (!earlier) return Save(std::move(tenant), caller, "created the tenant with " + limits, batch);
  // Repeating the same request succeeds, so that a client can retry it.
  if (earlier->state() == tenant.state() && Describe(earlier->limits()) == limits) return *earlier;
  return Error(absl::StatusCode::kAlreadyExists, "the name {} is taken", tenant.name());
}

absl::StatusOr<v1::Tenant> UpdateTenant(const Caller& caller,
                                        const v1::UpdateTenantRequest& request, Batch& batch) {
  ASSIGN_OR_RETURN(v1::Tenant tenant, LiveTenant(batch, request.name()));
  RETURN_IF_ERROR(SetLimits(request.limits(), tenant));
  std::string action = "set " + Describe(tenant.limits());
  return Save(std::move(tenant), caller, std::move(action), batch);
}

absl::StatusOr<v1::Tenant> SuspendTenant(const Caller& caller,
                                         const v1::SuspendTenantRequest& request, Batch& batch,
                                         JobControl& jobs) {
  ASSIGN_OR_RETURN(v1::Tenant tenant, LiveTenant(batch, request.name()));
  if (tenant.name() == kDefaultTenant)
    return BadInput("the operators' own tenant must stay active");
  if (tenant.state() == v1::Tenant::STATE_SUSPENDED) return tenant;

  ASSIGN_OR_RETURN(const auto open, OpenJobsOf(tenant.name(), batch));
  for (const JobRecords* job : open) {
    RETURN_IF_ERROR(jobs.Cancel(batch, *job, "The tenant was suspended."));
  }
  tenant.set_state(v1::Tenant::STATE_SUSPENDED);
  return Save(std::move(tenant), caller, "suspended the tenant", batch);
}

absl::StatusOr<v1::Tenant> ResumeTenant(const Caller& caller,
                                        const v1::ResumeTenantRequest& request, Batch& batch) {
  ASSIGN_OR_RETURN(v1::Tenant tenant, LiveTenant(batch, request.name()));
  if (tenant.state() == v1::Tenant::STATE_ACTIVE) return tenant;
  tenant.set_state(v1::Tenant::STATE_ACTIVE);
  return Save(std::move(tenant), caller, "resumed the tenant", batch);
}

absl::StatusOr<v1::Tenant> PinRepository(const Caller& caller,
                                         const v1::PinRepositoryRequest& request, Batch& batch,
                                         JobControl& jobs) {
  ASSIGN_OR_RETURN(v1::Tenant tenant, LiveTenant(batch, caller.tenant));
  const std::string pin = LooseRepositoryName(request.url());
  if (pin.empty() || pin.size() > kMaxPinBytes) {
    return BadInput("a pin must be a repository's address of at most {} bytes", kMaxPinBytes);
  }
  // A pin that matches no address would silently protect nothing.
  if (!request.unpin()) RETURN_IF_ERROR(CheckAddressOrName(request.url()));

  auto& pins = *tenant.mutable_pinned_repositories();
  const auto found = std::find(pins.begin(), pins.end(), pin);
  if (request.unpin() == (found == pins.end())) return tenant;

  if (request.unpin()) {
    pins.erase(found);
  } else if (pins.size() < kMaxPins) {
    pins.Add(std::string(pin));
  } else {
    return BadInput("a tenant may have {} pins; pin the whole organisation instead", kMaxPins);
  }
  RETURN_IF_ERROR(ApplyPins(tenant, batch, jobs));
  return Save(std::move(tenant), caller, (request.unpin() ? "unpinned " : "pinned ") + pin, batch);
}

absl::StatusOr<v1::Tenant> MarkTenantDeleted(const Caller& caller,
                                             const v1::DeleteTenantRequest& request, Batch& batch) {
  const std::string key = keys::Tenant(request.name());
  ASSIGN_OR_RETURN(auto tenant, RequireRecord<v1::Tenant>(batch, key, "tenant " + request.name()));
  if (tenant.state() == v1::Tenant::STATE_DELETED) return tenant;
  if (tenant.state() != v1::Tenant::STATE_SUSPENDED) {
    return absl::FailedPreconditionError(
        "suspend the tenant first, and export what should be kept");
  }
  // Keep the name reserved, because runners' caches may still hold the tenant's code under it.
  v1::Tenant tombstone;
  tombstone.set_name(tenant.name());
  tombstone.set_state(v1::Tenant::STATE_DELETED);
  batch.Put(key, tombstone);
  RETURN_IF_ERROR(Audit(batch, kDefaultTenant, caller, "deleted the tenant " + tenant.name()));
  return tombstone;
}

absl::StatusOr<v1::Tenant> GetTenant(const Caller& caller, const v1::GetTenantRequest& /*request*/,
                                     const Reader& store) {
  return LiveTenant(store, caller.tenant);
}

absl::StatusOr<v1::ListTenantsResponse> ListTenants(const Caller& /*caller*/,
                                                    const v1::ListTenantsRequest& request,
                                                    const Reader& store) {
  return ReadPage(store, {.prefix = keys::kAllTenants}, request,
                  &v1::ListTenantsResponse::add_tenants);
}

}  // namespace faultline::coordinator
