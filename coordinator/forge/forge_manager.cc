#include "coordinator/forge/forge_manager.h"

#include <set>

#include "common/logging.h"
#include "common/signals.h"
#include "coordinator/core/repository_name.h"
#include "coordinator/forge/keys.h"
#include "coordinator/forge/webhook.h"

namespace faultline::coordinator {
namespace {

absl::Time WallClock() {
  return Now().wall;
}

}  // namespace

ForgeManager::ForgeManager(const Store& store, Apply apply, AddressPolicy address_policy,
                           absl::Duration poll_interval)
    : store_(store), apply_(std::move(apply)), address_policy_(std::move(address_policy)) {
  poller_ = std::jthread([this, poll_interval](const std::stop_token& stop) {
    do {
      const absl::Status status = Poll();
      if (IsStoreFailure(status)) Log(LogLevel::kError, "the poll failed: {}", MessageOf(status));
    } while (SleepFor(poll_interval, stop));
  });
}

absl::StatusOr<v1::ForgeConnection> ForgeManager::Connect(const Caller& caller,
                                                          const v1::ConnectForgeRequest& request) {
  ASSIGN_OR_RETURN(ForgeRecord record, RecordFor(request));
  const auto account = github::Session(LoginOf(record), address_policy_, WallClock).WhoAmI({});
  // The forge's own code, such as Unauthenticated, would seem to be about the caller.
  if (!account.ok()) {
    return BadInput("cannot connect to {}: {}", record.connection().api_url(),
                    MessageOf(account.status()));
  }
  record.mutable_connection()->set_account(*account);

  v1::ForgeConnection connection;
  const auto save = [&](Batch& batch) {
    ASSIGN_OR_RETURN(connection, SaveConnection(caller, std::move(record), batch));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(apply_(save));
  return connection;
}

absl::StatusOr<v1::CloneCredential> ForgeManager::IssueCloneCredential(const std::string& tenant,
                                                                       const std::string& url) {
  v1::CloneCredential credential;
  // With one of these characters, git might find another host in the address than we do.
  if (!url.starts_with("https://") || url.find_first_of("@?#\\%") != std::string::npos) {
    return credential;
  }
  ASSIGN_OR_RETURN(const auto target, TargetFor(tenant, CanonicalRepository(url)));
  if (!target || !LoginOf(target->record).is_app()) return credential;

  const absl::StatusOr<std::string> token = SessionFor(*target)->CloneToken(target->slug, {});
  if (IsTransient(token.status())) {
    return Error(absl::StatusCode::kUnavailable, "there is no clone token for now: {}",
                 MessageOf(token.status()));
  }
  // A public repository needs none. The next sync shows the problem to the tenant.
  if (!token.ok()) return credential;
  credential.set_user("x-access-token");
  credential.set_password(*token);
  return credential;
}

absl::StatusOr<std::string> ForgeManager::ReceiveWebhook(const HttpPost& post) {
  ASSIGN_OR_RETURN(const Hint hint, ReadWebhook(store_, post));
  if (hint.repository.empty()) return "ignored: it is no change to a repository in memory";
  bool fresh = false;
  const auto take = [&](Batch& batch, JobControl& jobs) {
    ASSIGN_OR_RETURN(fresh, TakeHint(hint, batch, jobs));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(apply_(take));
  return fresh ? "accepted" : "accepted before";
}

DeliveryResult ForgeManager::Deliver(const Delivery& delivery, const std::stop_token& stop) {
  const auto found = TargetFor(delivery.lane.tenant, delivery.lane.key);
  if (!found.ok()) return DeliveryResult::Retry(MessageOf(found.status()));
  if (!found->has_value()) return DeliveryResult::Done();

  const SyncTarget& target = **found;
  const absl::Status status = Synchronize(target, store_, apply_, *SessionFor(target), stop);
  if (status.ok()) return DeliveryResult::Done();
  std::string problem = target.repository + ": " + MessageOf(status);
  // What needs a person is left to the next poll.
  if (!IsTransient(status)) return DeliveryResult::GiveUp(std::move(problem));
  return DeliveryResult::Retry(std::move(problem),
                               github::PausedUntil(status).value_or(absl::InfinitePast()));
}

absl::StatusOr<std::optional<SyncTarget>> ForgeManager::TargetFor(
    const std::string& tenant, const std::string& repository) const {
  ASSIGN_OR_RETURN(std::optional<ForgeRecord> record, ActiveConnection(store_, tenant));
  if (!record) return std::nullopt;
  ASSIGN_OR_RETURN(auto slug, SlugOf(store_, tenant, *record, repository));
  if (!slug) return std::nullopt;
  return SyncTarget{tenant, *std::move(record), repository, *std::move(slug)};
}

std::shared_ptr<github::Session> ForgeManager::SessionFor(const SyncTarget& target) {
  github::Login login = LoginOf(target.record);
  const absl::MutexLock lock(&mutex_);
  std::shared_ptr<github::Session>& session = sessions_[target.tenant];
  if (!session || session->login() != login) {
    session = std::make_shared<github::Session>(std::move(login), address_policy_, WallClock);
  }
  return session;
}

absl::Status ForgeManager::Poll() {
  std::set<std::string> tenants;
  RETURN_IF_ERROR(store_.Scan({.prefix = keys::kAllForges}, [&](auto key, auto /*value*/) {
    tenants.insert(keys::TenantIn(key));
    return true;
  }));
  {
    const absl::MutexLock lock(&mutex_);
    std::erase_if(sessions_, [&](const auto& entry) { return !tenants.contains(entry.first); });
  }
  for (const std::string& tenant : tenants) {
    const auto request_syncs = [&tenant](Batch& batch) {
      RETURN_IF_ERROR(ForgetOldDeliveries(batch, tenant));
      return RequestAllSyncs(batch, tenant);
    };
    RETURN_IF_ERROR(apply_(request_syncs));
  }
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
