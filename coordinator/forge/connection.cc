#include "coordinator/forge/connection.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/text.h"
#include "coordinator/accounts/audit.h"
#include "coordinator/core/repository_name.h"
#include "coordinator/forge/keys.h"
#include "coordinator/forge/route.h"
#include "coordinator/memory/keys.h"
#include "coordinator/memory/records.h"
#include "coordinator/outbox/outbox.h"

namespace faultline::coordinator {
namespace {

constexpr std::size_t kMaxRequestBytes = 32 << 10;
constexpr std::size_t kMinWebhookSecretBytes = 16;
constexpr const char* kConnection = "connection to GitHub; `faultline github connect` makes one";

// Without a final slash.
absl::StatusOr<std::string> CheckedApiUrl(std::string url) {
  while (url.ends_with('/')) url.pop_back();
  if (url.find_first_of("@?#") != std::string::npos) {
    return BadInput("the API's URL cannot hold credentials, a query or a fragment");
  }
  const absl::StatusOr<HttpOrigin> origin = OriginOf(url);
  RETURN_IF_ERROR(WithContext(origin.status(), "the API's URL"));
  const bool local =
      origin->host == "localhost" || origin->host == "127.0.0.1" || origin->host == "::1";
  if (!local && !origin->text.starts_with("https://")) {
    return BadInput("the API's URL must begin with https://, as secrets are sent to it");
  }
  return url;
}

// GitHub's cloud has its API on a host of its own, and other forges have it under a path.
std::string SiteOf(const std::string& api_url) {
  std::string site = CanonicalRepository(api_url);
  if (site.ends_with("/api/v3") || site.ends_with("/api/v1")) {
    return site.substr(0, site.rfind("/api/"));
  }
  return site.starts_with("api.") ? site.substr(site.find('.') + 1) : site;
}

absl::Status CheckSecrets(const v1::ConnectForgeRequest& request) {
  const bool app = request.app_id() != 0 || !request.private_key().empty();
  if (app == !request.token().empty()) {
    return BadInput("give either an App's id and private key, or a token");
  }
  if (app && (request.app_id() == 0 || request.private_key().empty())) {
    return BadInput("an App needs both its id and its private key");
  }
  if (!std::ranges::all_of(request.token(), absl::ascii_isgraph)) {
    return BadInput("the token holds a space, or a character that is not ASCII");
  }
  const std::size_t secret = request.webhook_secret().size();
  if (secret > 0 && secret < kMinWebhookSecretBytes) {
    return BadInput("the webhook secret must have at least {} bytes", kMinWebhookSecretBytes);
  }
  return absl::OkStatus();
}

bool IsSlugPart(std::string_view part) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || Contains("._-", {&c, 1}); };
  return !part.empty() && part != "." && part != ".." && std::ranges::all_of(part, plain);
}

absl::Status DeleteAll(Batch& batch, const std::string& prefix) {
  std::vector<std::string> found;
  RETURN_IF_ERROR(batch.Scan({.prefix = prefix}, [&](std::string_view key, auto /*value*/) {
    found.emplace_back(key);
    return true;
  }));
  for (std::string& key : found) batch.Delete(std::move(key));
  return absl::OkStatus();
}

std::string Describe(const v1::ForgeConnection& connection) {
  return fmt::format("{} as the {} {}", connection.api_url(),
                     connection.app_id() == 0 ? "user" : "App", connection.account());
}

absl::Status KeepForProposal(const std::string& tenant, const v1::Activity& event, Batch& batch) {
  ASSIGN_OR_RETURN(const v1::MemoryTest test, RequireTest(batch, tenant, event.test_id()));
  if (test.test().drafts().empty()) return absl::OkStatus();
  store::v1::ProposalRecord proposal;
  proposal.set_test_id(event.test_id());
  *proposal.mutable_create_time() = event.time();
  batch.Put(keys::Proposal(tenant, test.repository(), event.test_id()), proposal);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ForgeRecord> RecordFor(const v1::ConnectForgeRequest& request) {
  if (request.ByteSizeLong() > kMaxRequestBytes) {
    return BadInput("the addresses and secrets are over {} bytes together", kMaxRequestBytes);
  }
  RETURN_IF_ERROR(CheckSecrets(request));
  ForgeRecord record;
  record.set_private_key(request.private_key());
  record.set_token(request.token());
  record.set_webhook_secret(request.webhook_secret());

  v1::ForgeConnection& connection = *record.mutable_connection();
  connection.set_app_id(request.app_id());
  ASSIGN_OR_RETURN(*connection.mutable_api_url(), CheckedApiUrl(request.api_url()));
  connection.set_clone_root(request.clone_root().empty()
                                ? SiteOf(connection.api_url())
                                : CanonicalRepository(request.clone_root()));
  const github::Login login = LoginOf(record);
  if (login.is_gitea() && login.is_app()) return BadInput("Gitea has no Apps; give a token");
  return record;
}

github::Login LoginOf(const ForgeRecord& record) {
  return {.api_url = record.connection().api_url(),
          .app_id = record.connection().app_id(),
          .private_key = record.private_key(),
          .token = record.token()};
}

Caller ForgeCaller(const std::string& tenant) {
  return {.tenant = tenant, .name = "github"};
}

absl::StatusOr<std::optional<ForgeRecord>> ActiveConnection(const Reader& reader,
                                                            const std::string& tenant) {
  ASSIGN_OR_RETURN(const auto owner, GetRecord<v1::Tenant>(reader, keys::Tenant(tenant)));
  if (!owner || owner->state() != v1::Tenant::STATE_ACTIVE) return std::nullopt;
  return GetRecord<ForgeRecord>(reader, keys::Forge(tenant));
}

std::optional<github::Slug> PathOnForge(const v1::ForgeConnection& connection,
                                        std::string_view repository) {
  const std::string root = connection.clone_root() + "/";
  if (!repository.starts_with(root)) return std::nullopt;
  // Only a local path's name keeps this.
  constexpr std::string_view kBareSuffix = ".git";
  if (repository.starts_with('/') && repository.ends_with(kBareSuffix)) {
    repository.remove_suffix(kBareSuffix.size());
  }
  const std::vector<std::string_view> parts = Split(repository.substr(root.size()), '/');
  if (parts.size() != 2 || !std::ranges::all_of(parts, IsSlugPart)) return std::nullopt;
  return github::Slug{std::string(parts[0]), std::string(parts[1])};
}

absl::StatusOr<std::vector<std::string>> ListCoveredRepositories(
    const Reader& reader, const std::string& tenant, const v1::ForgeConnection& connection) {
  std::vector<std::string> names;
  const auto add = [&](std::string_view /*key*/, const v1::KnownRepository& repository) {
    if (PathOnForge(connection, repository.name())) names.push_back(repository.name());
    return true;
  };
  RETURN_IF_ERROR(
      ScanRecords<v1::KnownRepository>(reader, {.prefix = keys::Repositories(tenant)}, add));
  return names;
}

absl::StatusOr<std::optional<github::Slug>> SlugOf(const Reader& reader, const std::string& tenant,
                                                   const ForgeRecord& record,
                                                   const std::string& repository) {
  ASSIGN_OR_RETURN(const auto known, reader.Get(keys::Repository(tenant, repository)));
  if (!known) return std::nullopt;
  return PathOnForge(record.connection(), repository);
}

absl::Status RequestSync(Batch& batch, const std::string& tenant, const std::string& repository) {
  const Lane lane = {tenant, kForgeChannel, repository};
  RETURN_IF_ERROR(DiscardLane(batch, lane));
  // If the tenant's outbox is full, a later poll asks again.
  return Enqueue(batch, lane, "").status();
}

absl::Status RequestAllSyncs(Batch& batch, const std::string& tenant) {
  ASSIGN_OR_RETURN(const std::optional<ForgeRecord> record, ActiveConnection(batch, tenant));
  if (!record) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto repositories,
                   ListCoveredRepositories(batch, tenant, record->connection()));
  for (const std::string& name : repositories) RETURN_IF_ERROR(RequestSync(batch, tenant, name));
  return absl::OkStatus();
}

absl::Status RequestSyncForActivity(const std::string& tenant, const v1::Activity& event,
                                    Batch& batch) {
  const bool admitted = event.type() == "test.admitted";
  // Even without a connection, so that a later one offers the test.
  if (admitted) RETURN_IF_ERROR(KeepForProposal(tenant, event, batch));

  const std::string_view subject = Split(event.type(), '.').front();
  const bool matters = admitted || subject == "check" || subject == "guard" || subject == "gate" ||
                       subject == "incident";
  if (!matters) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::optional<ForgeRecord> record, ActiveConnection(batch, tenant));
  if (!record || !PathOnForge(record->connection(), event.repository())) return absl::OkStatus();
  return RequestSync(batch, tenant, event.repository());
}

absl::StatusOr<v1::ForgeConnection> SaveConnection(const Caller& caller, ForgeRecord record,
                                                   Batch& batch) {
  // The forge was asked in the meantime, and a secret must not outlive its tenant's erasure.
  ASSIGN_OR_RETURN(const auto owner, GetRecord<v1::Tenant>(batch, keys::Tenant(caller.tenant)));
  if (!owner || owner->state() == v1::Tenant::STATE_DELETED) {
    return absl::NotFoundError("the tenant has been deleted");
  }

  v1::ForgeConnection& connection = *record.mutable_connection();
  connection.set_creator(caller.name);
  *connection.mutable_create_time() = ToProto(batch.now().wall);
  if (!record.webhook_secret().empty()) connection.set_webhook_path(kWebhookPrefix + caller.tenant);
  batch.Put(keys::Forge(caller.tenant), record);
  RETURN_IF_ERROR(DeleteAll(batch, keys::Syncs(caller.tenant)));
  RETURN_IF_ERROR(Audit(batch, caller.tenant, caller, "connected to " + Describe(connection)));
  RETURN_IF_ERROR(RequestAllSyncs(batch, caller.tenant));
  return GetForgeConnection(caller, {}, batch);
}

absl::StatusOr<v1::ForgeConnection> GetForgeConnection(
    const Caller& caller, const v1::GetForgeConnectionRequest& /*request*/, const Reader& store) {
  ASSIGN_OR_RETURN(const auto record,
                   RequireRecord<ForgeRecord>(store, keys::Forge(caller.tenant), kConnection));
  v1::ForgeConnection connection = record.connection();
  ASSIGN_OR_RETURN(const auto repositories,
                   ListCoveredRepositories(store, caller.tenant, connection));
  for (const std::string& name : repositories) {
    ASSIGN_OR_RETURN(const auto sync,
                     GetRecord<store::v1::SyncRecord>(store, keys::Sync(caller.tenant, name)));
    v1::ForgeRepository& repository = *connection.add_repositories();
    if (sync) repository = sync->repository();
    repository.set_name(name);
  }
  return connection;
}

absl::StatusOr<v1::DisconnectForgeResponse> DisconnectForge(
    const Caller& caller, const v1::DisconnectForgeRequest& /*request*/, Batch& batch) {
  ASSIGN_OR_RETURN(const auto record,
                   RequireRecord<ForgeRecord>(batch, keys::Forge(caller.tenant), kConnection));
  batch.Delete(keys::Forge(caller.tenant));
  RETURN_IF_ERROR(DeleteAll(batch, keys::Syncs(caller.tenant)));
  RETURN_IF_ERROR(DeleteAll(batch, keys::ForgeDelivery(caller.tenant)));
  RETURN_IF_ERROR(
      Audit(batch, caller.tenant, caller, "disconnected from " + Describe(record.connection())));
  return v1::DisconnectForgeResponse();
}

}  // namespace faultline::coordinator
