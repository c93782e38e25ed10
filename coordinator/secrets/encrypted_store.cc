#include "coordinator/secrets/encrypted_store.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

namespace faultline::coordinator {
namespace {

bool IsSecret(std::string_view key) {
  return std::ranges::any_of(
      kSecretKinds, [key](const SecretKind& kind) { return key.starts_with(kind.prefix); });
}

absl::StatusOr<std::optional<std::string>> GetDecrypted(const Reader& stored,
                                                        const Keyring& keyring,
                                                        const std::string& key) {
  ASSIGN_OR_RETURN(std::optional<std::string> value, stored.Get(key));
  if (!value || !IsSecret(key)) return value;
  return keyring.Decrypt(key, *value).value_or(*value);
}

absl::Status ScanDecrypted(const Reader& stored, const Keyring& keyring, const Range& range,
                           const Reader::Visitor& visit) {
  return stored.Scan(range, [&](std::string_view key, std::string_view value) {
    if (!IsSecret(key)) return visit(key, value);
    return visit(key, keyring.Decrypt(key, value).value_or(std::string(value)));
  });
}

class DecryptedSnapshot final : public Reader {
 public:
  DecryptedSnapshot(std::unique_ptr<Reader> stored, const Keyring& keyring)
      : stored_(std::move(stored)), keyring_(keyring) {}

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override {
    return GetDecrypted(*stored_, keyring_, key);
  }

  absl::Status Scan(const Range& range, const Visitor& visit) const override {
    return ScanDecrypted(*stored_, keyring_, range, visit);
  }

 private:
  std::unique_ptr<Reader> stored_;
  const Keyring& keyring_;
};

class EncryptingStore final : public Store {
 public:
  EncryptingStore(Store& stored, Keyring keyring) : stored_(stored), keyring_(std::move(keyring)) {}

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override {
    return GetDecrypted(stored_, keyring_, key);
  }

  absl::Status Scan(const Range& range, const Visitor& visit) const override {
    return ScanDecrypted(stored_, keyring_, range, visit);
  }

  absl::Status Commit(const Writes& writes, Durability durability) override {
    const auto puts_secret = [](const auto& write) {
      return write.second && IsSecret(write.first);
    };
    if (std::ranges::none_of(writes, puts_secret)) return stored_.Commit(writes, durability);

    Writes encrypted = writes;
    for (auto& [key, value] : encrypted) {
      if (!value || !IsSecret(key)) continue;
      ASSIGN_OR_RETURN(value, keyring_.Encrypt(key, *value));
    }
    return stored_.Commit(encrypted, durability);
  }

  std::unique_ptr<Reader> Snapshot() const override {
    return std::make_unique<DecryptedSnapshot>(stored_.Snapshot(), keyring_);
  }

  absl::Status Compact(const std::string& prefix) override { return stored_.Compact(prefix); }

 private:
  Store& stored_;
  const Keyring keyring_;
};

}  // namespace

std::unique_ptr<Store> EncryptSecretsIn(Store& stored, Keyring keyring) {
  return std::make_unique<EncryptingStore>(stored, std::move(keyring));
}

}  // namespace faultline::coordinator
