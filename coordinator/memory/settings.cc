#include "coordinator/memory/settings.h"

#include "coordinator/accounts/audit.h"
#include "coordinator/accounts/limits.h"
#include "coordinator/accounts/names.h"
#include "coordinator/core/repository_name.h"
#include "coordinator/memory/feed.h"
#include "coordinator/memory/records.h"
#include "coordinator/store/pages.h"

namespace faultline::coordinator {
namespace {

std::string_view OnOrOff(bool on) {
  return on ? "on" : "off";
}

}  // namespace

absl::StatusOr<v1::Labs> LabsOf(const Reader& reader, const std::string& tenant) {
  ASSIGN_OR_RETURN(const auto labs, GetRecord<v1::Labs>(reader, keys::Labs(tenant)));
  return labs.value_or(v1::Labs());
}

absl::StatusOr<v1::KnownRepository> KnownOrNewRepository(Batch& batch, const std::string& tenant,
                                                         const std::string& url) {
  if (url.empty()) return BadInput("name the repository");
  RETURN_IF_ERROR(CheckAddress(url));
  absl::StatusOr<v1::KnownRepository> known = RequireRepository(batch, tenant, url);
  if (!absl::IsNotFound(known.status())) return known;
  RETURN_IF_ERROR(ReserveRecord(batch, tenant, kRepositoryLimit));

  v1::KnownRepository repository;
  repository.set_name(CanonicalRepository(url));
  repository.set_url(url);
  repository.set_guard_mode(v1::GUARD_MODE_BLOCKING);
  return repository;
}

absl::StatusOr<v1::Labs> GetLabs(const Caller& caller, const v1::GetLabsRequest& /*request*/,
                                 const Reader& store) {
  return LabsOf(store, caller.tenant);
}

absl::StatusOr<v1::Labs> UpdateLabs(const Caller& caller, const v1::UpdateLabsRequest& request,
                                    Batch& batch) {
  ASSIGN_OR_RETURN(v1::Labs labs, LabsOf(batch, caller.tenant));
  if (!request.has_weekly_reproof() && !request.has_mutate_after_proof()) return labs;

  if (request.has_weekly_reproof() && request.weekly_reproof() != labs.weekly_reproof()) {
    labs.set_weekly_reproof(request.weekly_reproof());
    labs.clear_weekly_since();
    if (labs.weekly_reproof()) *labs.mutable_weekly_since() = ToProto(batch.now().wall);
  }
  if (request.has_mutate_after_proof()) labs.set_mutate_after_proof(request.mutate_after_proof());
  batch.Put(keys::Labs(caller.tenant), labs);

  const std::string action =
      fmt::format("set the weekly re-proof {}, and mutation after each proof {}",
                  OnOrOff(labs.weekly_reproof()), OnOrOff(labs.mutate_after_proof()));
  v1::Activity event;
  event.set_type(kLabsUpdated);
  event.set_text(fmt::format("{} {}.", caller.name, action));
  RETURN_IF_ERROR(PublishActivity(batch, caller.tenant, std::move(event)));
  RETURN_IF_ERROR(Audit(batch, caller.tenant, caller, action));
  return labs;
}

absl::StatusOr<v1::KnownRepository> SetRepository(const Caller& caller,
                                                  const v1::SetRepositoryRequest& request,
                                                  Batch& batch) {
  if (!v1::GuardMode_IsValid(request.guard_mode())) return BadInput("the guard mode is unknown");
  if (!request.pool().empty()) RETURN_IF_ERROR(CheckName("pool", request.pool()));
  ASSIGN_OR_RETURN(v1::KnownRepository repository,
                   KnownOrNewRepository(batch, caller.tenant, request.url()));

  // A request may give the repository's canonical name, which cannot be cloned from.
  if (request.url() != repository.name()) repository.set_url(request.url());
  if (request.guard_mode() != v1::GUARD_MODE_UNSPECIFIED) {
    repository.set_guard_mode(request.guard_mode());
  }
  if (request.has_gate()) repository.set_gate(request.gate());
  if (request.has_pool()) repository.set_pool(request.pool());
  Save(batch, caller.tenant, repository);

  const bool blocking = repository.guard_mode() == v1::GUARD_MODE_BLOCKING;
  RETURN_IF_ERROR(
      Audit(batch, caller.tenant, caller,
            fmt::format("set the repository {}: guard {}, gate {}, pool {}", repository.url(),
                        blocking ? "blocking" : "advisory", OnOrOff(repository.gate()),
                        repository.pool().empty() ? "any" : repository.pool())));
  return repository;
}

absl::StatusOr<v1::ListRepositoriesResponse> ListRepositories(
    const Caller& caller, const v1::ListRepositoriesRequest& request, const Reader& store) {
  return ReadPage(store, {.prefix = keys::Repositories(caller.tenant)}, request,
                  &v1::ListRepositoriesResponse::add_repositories);
}

}  // namespace faultline::coordinator
