#include "coordinator/forge/connection.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/text.h"
#include "coordinator/accounts/audit.h"
#include "coordinator/forge/keys.h"
#include "coordinator/forge/registry/registry.h"
#include "coordinator/memory/keys.h"
#include "coordinator/memory/records.h"
#include "coordinator/outbox/outbox.h"

namespace faultline::coordinator {
namespace {

// Completes the message "there is no ...".
constexpr const char* kMissingConnection = "forge connection; `faultline github connect` makes one";

bool IsPlainSegment(std::string_view segment) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || Contains("._-", {&c, 1}); };
  return !segment.empty() && segment != "." && segment != ".." &&
         std::ranges::all_of(segment, plain);
}

absl::Status DeleteWithPrefix(Batch& batch, const std::string& prefix) {
  std::vector<std::string> found;
  RETURN_IF_ERROR(batch.Scan({.prefix = prefix}, [&](std::string_view key, auto /*value*/) {
    found.emplace_back(key);
    return true;
  }));
  for (std::string& key : found) batch.Delete(std::move(key));
  return absl::OkStatus();
}

std::string DescribeConnection(const v1::ForgeConnection& connection) {
  return fmt::format("{} as the {} {}", connection.api_url(),
                     connection.app_id() == 0 ? "user" : "App", connection.account());
}

absl::Status RecordPendingProposal(const std::string& tenant, const v1::Activity& event,
                                   Batch& batch) {
  ASSIGN_OR_RETURN(const v1::MemoryTest test, RequireTest(batch, tenant, event.test_id()));
  if (test.test().drafts().empty()) return absl::OkStatus();
  store::v1::ProposalRecord proposal;
  proposal.set_test_id(event.test_id());
  *proposal.mutable_create_time() = event.time();
  batch.Put(keys::Proposal(tenant, test.repository(), event.test_id()), proposal);
  return absl::OkStatus();
}

}  // namespace

const forge::Forge& ForgeOf(const v1::ForgeConnection& connection) {
  return forge::ForgeForApiUrl(connection.api_url());
}

Caller ForgeCaller(const std::string& tenant, const v1::ForgeConnection& connection) {
  return {.tenant = tenant, .name = ForgeOf(connection).info().actor};
}

absl::StatusOr<std::optional<ForgeRecord>> GetActiveConnection(const Reader& reader,
                                                               const std::string& tenant) {
  ASSIGN_OR_RETURN(const auto owner, GetRecord<v1::Tenant>(reader, keys::Tenant(tenant)));
  if (!owner || owner->state() != v1::Tenant::STATE_ACTIVE) return std::nullopt;
  return GetRecord<ForgeRecord>(reader, keys::Forge(tenant));
}

std::optional<std::string> PathOnForge(const v1::ForgeConnection& connection,
                                       std::string_view repository) {
  const std::string root = connection.clone_root() + "/";
  if (!repository.starts_with(root)) return std::nullopt;
  // The canonical name of a local path keeps this suffix. That of a URL does not.
  constexpr std::string_view kBareSuffix = ".git";
  if (repository.starts_with('/') && repository.ends_with(kBareSuffix)) {
    repository.remove_suffix(kBareSuffix.size());
  }
  const std::string_view path = repository.substr(root.size());
  const std::vector<std::string_view> segments = Split(path, '/');
  if (segments.size() < 2 || segments.size() > ForgeOf(connection).info().max_path_segments ||
      !std::ranges::all_of(segments, IsPlainSegment)) {
    return std::nullopt;
  }
  return std::string(path);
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

absl::Status RequestSync(Batch& batch, const std::string& tenant, const std::string& repository) {
  const Lane lane = {tenant, kForgeChannel, repository};
  RETURN_IF_ERROR(DiscardLane(batch, lane));
  // If the tenant's outbox is full, the next poll requests the sync again.
  return Enqueue(batch, lane, "").status();
}

absl::Status RequestAllSyncs(Batch& batch, const std::string& tenant) {
  ASSIGN_OR_RETURN(const std::optional<ForgeRecord> record, GetActiveConnection(batch, tenant));
  if (!record) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto repositories,
                   ListCoveredRepositories(batch, tenant, record->connection()));
  for (const std::string& name : repositories) RETURN_IF_ERROR(RequestSync(batch, tenant, name));
  return absl::OkStatus();
}

absl::Status RequestSyncForActivity(const std::string& tenant, const v1::Activity& event,
                                    Batch& batch) {
  const bool admitted = event.type() == "test.admitted";
  // A new test's uncommitted files are to be proposed in a pull request. Record that even if the
  // tenant has no connection, so that the pull request is opened once there is one.
  if (admitted) RETURN_IF_ERROR(RecordPendingProposal(tenant, event, batch));

  const std::string_view subject = Split(event.type(), '.').front();
  const bool affects_forge = admitted || subject == "check" || subject == "guard" ||
                             subject == "gate" || subject == "incident";
  if (!affects_forge) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::optional<ForgeRecord> record, GetActiveConnection(batch, tenant));
  if (!record || !PathOnForge(record->connection(), event.repository())) return absl::OkStatus();
  return RequestSync(batch, tenant, event.repository());
}

absl::StatusOr<v1::ForgeConnection> SaveConnection(const Caller& caller, ForgeRecord record,
                                                   Batch& batch) {
  // The tenant may have been erased while the credentials were tried, and its secrets must not be
  // stored after that.
  ASSIGN_OR_RETURN(const auto owner, GetRecord<v1::Tenant>(batch, keys::Tenant(caller.tenant)));
  if (!owner || owner->state() == v1::Tenant::STATE_DELETED) {
    return absl::NotFoundError("the tenant has been deleted");
  }

  v1::ForgeConnection& connection = *record.mutable_connection();
  connection.set_creator(caller.name);
  *connection.mutable_create_time() = ToProto(batch.now().wall);
  if (!record.webhook_secret().empty()) {
    connection.set_webhook_path(forge::WebhookPrefix(ForgeOf(connection)) + caller.tenant);
  }
  batch.Put(keys::Forge(caller.tenant), record);
  RETURN_IF_ERROR(DeleteWithPrefix(batch, keys::Syncs(caller.tenant)));
  RETURN_IF_ERROR(
      Audit(batch, caller.tenant, caller, "connected to " + DescribeConnection(connection)));
  RETURN_IF_ERROR(RequestAllSyncs(batch, caller.tenant));
  return GetForgeConnection(caller, {}, batch);
}

absl::StatusOr<v1::ForgeConnection> GetForgeConnection(
    const Caller& caller, const v1::GetForgeConnectionRequest& /*request*/, const Reader& store) {
  ASSIGN_OR_RETURN(const auto record, RequireRecord<ForgeRecord>(store, keys::Forge(caller.tenant),
                                                                 kMissingConnection));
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
  ASSIGN_OR_RETURN(const auto record, RequireRecord<ForgeRecord>(batch, keys::Forge(caller.tenant),
                                                                 kMissingConnection));
  batch.Delete(keys::Forge(caller.tenant));
  RETURN_IF_ERROR(DeleteWithPrefix(batch, keys::Syncs(caller.tenant)));
  RETURN_IF_ERROR(DeleteWithPrefix(batch, keys::ForgeDelivery(caller.tenant)));
  RETURN_IF_ERROR(Audit(batch, caller.tenant, caller,
                        "disconnected from " + DescribeConnection(record.connection())));
  return v1::DisconnectForgeResponse();
}

}  // namespace faultline::coordinator
