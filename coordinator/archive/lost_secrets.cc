#include "coordinator/archive/lost_secrets.h"

#include "common/text.h"
#include "coordinator/accounts/audit.h"
#include "coordinator/loop/commit.h"
#include "coordinator/notifications/keys.h"
#include "coordinator/notifications/log.h"
#include "coordinator/secrets/encrypted_store.h"

namespace faultline::coordinator {
namespace {

// Returns the keys of the records of this kind that the keyring cannot decrypt.
absl::StatusOr<std::vector<std::string>> UnreadableSecrets(const Reader& stored,
                                                           const SecretKind& kind,
                                                           const Keyring& keyring) {
  std::vector<std::string> unreadable;
  const auto collect = [&](std::string_view key, std::string_view value) {
    if (KeyIdOf(value) && !keyring.Decrypt(key, value)) unreadable.emplace_back(key);
    return true;
  };
  RETURN_IF_ERROR(stored.Scan({.prefix = std::string(kind.prefix)}, collect));
  return unreadable;
}

absl::StatusOr<std::string> DiscardSecret(const SecretKind& kind, const std::string& key,
                                          Batch& batch) {
  const std::string tenant = keys::TenantIn(key);
  std::string name(kind.name);
  // If the secret is a receiver of notifications (a webhook or Slack URL), its pending
  // notifications can no longer be sent.
  if (key.starts_with(keys::Receiver(tenant))) {
    const std::string id = key.substr(keys::Receiver(tenant).size());
    name += " " + id;
    RETURN_IF_ERROR(DropNotifications(batch, tenant, id));
  }
  batch.Delete(key);
  RETURN_IF_ERROR(Audit(batch, tenant, {.name = "coordinator"},
                        fmt::format("discarded {}, which could not be decrypted", name)));
  return fmt::format("Tenant {} has lost {}: {}.", tenant, name, kind.remedy);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> DiscardUnreadableSecrets(Store& stored,
                                                                  const Keyring& keyring) {
  std::vector<std::string> losses;
  RETURN_IF_ERROR(CommitChange(stored, [&](Batch& batch) {
    for (const SecretKind& kind : kSecretKinds) {
      ASSIGN_OR_RETURN(const auto unreadable, UnreadableSecrets(stored, kind, keyring));
      for (const std::string& key : unreadable) {
        ASSIGN_OR_RETURN(losses.emplace_back(), DiscardSecret(kind, key, batch));
      }
    }
    return absl::OkStatus();
  }));
  return losses;
}

}  // namespace faultline::coordinator
