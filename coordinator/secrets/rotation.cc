#include "coordinator/secrets/rotation.h"

#include <algorithm>
#include <set>

#include "common/logging.h"
#include "common/text.h"
#include "coordinator/loop/commit.h"
#include "coordinator/secrets/encrypted_store.h"
#include "coordinator/store/keys.h"
#include "coordinator/store/records.h"
#include "faultline/store/v1/records.pb.h"

namespace faultline::coordinator {
namespace {

absl::Status ScanSecrets(const Reader& stored, const Reader::Visitor& visit) {
  for (const SecretKind& kind : kSecretKinds) {
    RETURN_IF_ERROR(stored.Scan({.prefix = std::string(kind.prefix)}, visit));
  }
  return absl::OkStatus();
}

absl::Status MissingKey(const std::string& id, const std::string& problem) {
  return BadInput(
      "its secrets are encrypted with the key {}, and {}. Put that key there, or name its file "
      "with "
      "--encryption-key-file. If it is lost, `faultline secrets discard` keeps all but the secrets",
      id, problem);
}

// Returns the plaintext of each secret that is not encrypted with the first key.
absl::StatusOr<Writes> SecretsToEncrypt(const Reader& stored, const Keyring& keyring) {
  const std::string first = keyring.ids().at(0);
  Writes secrets;
  RETURN_IF_ERROR(ScanSecrets(stored, [&](std::string_view key, std::string_view value) {
    const std::optional<std::string> id = KeyIdOf(value);
    std::optional<std::string> clear = id ? keyring.Decrypt(key, value) : std::string(value);
    if (!clear) {
      Log(LogLevel::kError, "the secret {} is damaged; `faultline secrets discard` removes it",
          key);
    } else if (id != first) {
      secrets.emplace(key, std::move(clear));
    }
    return true;
  }));
  return secrets;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> KeysNeededBy(const Reader& stored) {
  std::set<std::string> ids;
  RETURN_IF_ERROR(ScanSecrets(stored, [&ids](std::string_view /*key*/, std::string_view value) {
    if (const std::optional<std::string> id = KeyIdOf(value)) ids.insert(PrintableLine(*id));
    return true;
  }));
  return std::vector(ids.begin(), ids.end());
}

absl::StatusOr<Keyring> KeyringFor(const Reader& stored, const fs::path& data_folder,
                                   const fs::path& key_file) {
  ASSIGN_OR_RETURN(const std::vector<std::string> needed, KeysNeededBy(stored));
  const fs::path file = key_file.empty() ? DefaultKeyFile(data_folder) : key_file;
  if (!Exists(file) && !needed.empty()) {
    return MissingKey(needed.front(), "there is no file " + file.string());
  }
  // Never create a file that was named explicitly: its folder may be an unmounted volume.
  if (!Exists(file) && key_file.empty()) return Keyring::AddKey(file);

  ASSIGN_OR_RETURN(Keyring keyring, Keyring::Load(file));
  const std::vector<std::string> held = keyring.ids();
  for (const std::string& id : needed) {
    if (std::ranges::count(held, id) > 0) continue;
    return MissingKey(id, fmt::format("{} holds only {}", file.string(), SummarizeList(held)));
  }
  return keyring;
}

absl::Status EncryptWithFirstKey(Store& stored, const Keyring& keyring) {
  ASSIGN_OR_RETURN(auto meta,
                   RequireRecord<store::v1::Meta>(stored, keys::kMeta, "format version"));
  ASSIGN_OR_RETURN(Writes writes, SecretsToEncrypt(stored, keyring));
  const std::size_t secrets = writes.size();
  // A store of format 1 is always compacted, because its files may hold deleted plaintext secrets.
  if (secrets > 0 || meta.migrating_from() == 1) {
    meta.set_compaction_due(true);
    writes.emplace(keys::kMeta, meta.SerializeAsString());
    RETURN_IF_ERROR(CommitWrites(*EncryptSecretsIn(stored, keyring), writes));
  }
  if (meta.compaction_due()) {
    for (const SecretKind& kind : kSecretKinds) {
      RETURN_IF_ERROR(stored.Compact(std::string(kind.prefix)));
    }
    meta.clear_compaction_due();
    RETURN_IF_ERROR(CommitWrites(stored, {{keys::kMeta, meta.SerializeAsString()}}));
  }
  Log(LogLevel::kInfo, "secrets are encrypted with the key {}", keyring.ids().at(0));
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
