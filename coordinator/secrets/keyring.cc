#include "coordinator/secrets/keyring.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "common/crypto/aes_gcm.h"
#include "common/crypto/hmac.h"
#include "common/ids.h"
#include "common/limits.h"
#include "common/text.h"

namespace faultline::coordinator {
namespace {

// An encrypted value is this byte, the key's id, and the output of AesGcmEncrypt. No Protobuf
// message or text starts with this byte, so an encrypted value cannot be mistaken for one that
// version 1 of the store's format kept unencrypted.
constexpr char kEncryptedMark = '\0';
constexpr std::size_t kKeyIdLength = 16;

}  // namespace

absl::StatusOr<Keyring> Keyring::Load(const fs::path& file) {
  const absl::StatusOr<std::string> text = ReadFile(file, kMebibyte);
  if (!text.ok()) return BadInput("the encryption key: {}", MessageOf(text.status()));
  Keyring keyring;
  for (const std::string_view line : Lines(*text)) {
    const std::string hex = absl::AsciiStrToLower(std::string(Trim(line)));
    if (hex.empty()) continue;
    if (!IsHex(hex, 2 * kAesKeyBytes)) {
      return BadInput("each line of {} must be an encryption key of {} hex digits", file.string(),
                      2 * kAesKeyBytes);
    }
    keyring.Append(hex);
  }
  if (keyring.keys_.empty()) return BadInput("{} holds no encryption key", file.string());
  return keyring;
}

absl::StatusOr<Keyring> Keyring::AddKey(const fs::path& file) {
  Keyring keyring;
  keyring.Append(RandomHex(kAesKeyBytes));
  if (Exists(file)) {
    ASSIGN_OR_RETURN(const Keyring earlier, Load(file));
    keyring.keys_.insert(keyring.keys_.end(), earlier.keys_.begin(), earlier.keys_.end());
  }
  std::string text;
  for (const Key& key : keyring.keys_) text += absl::BytesToHexString(key.bytes) + '\n';
  RETURN_IF_ERROR(WriteFileDurably(file, text, 0600));
  return keyring;
}

std::vector<std::string> Keyring::ids() const {
  std::vector<std::string> ids;
  ids.reserve(keys_.size());
  for (const Key& key : keys_) ids.push_back(key.id);
  return ids;
}

absl::StatusOr<std::string> Keyring::Encrypt(std::string_view record_key,
                                             std::string_view value) const {
  if (keys_.empty()) return Fault("there is no encryption key");
  const Key& key = keys_.front();
  ASSIGN_OR_RETURN(const std::string encrypted, AesGcmEncrypt(key.bytes, record_key, value));
  return kEncryptedMark + key.id + encrypted;
}

std::optional<std::string> Keyring::Decrypt(std::string_view record_key,
                                            std::string_view stored) const {
  const auto key = std::ranges::find(keys_, KeyIdOf(stored).value_or(""), &Key::id);
  if (key == keys_.end()) return std::nullopt;
  return AesGcmDecrypt(key->bytes, record_key, stored.substr(1 + kKeyIdLength));
}

void Keyring::Append(std::string_view hex) {
  std::string bytes = absl::HexStringToBytes(std::string(hex));
  std::string id = HmacSha256(bytes, "faultline key id").substr(0, kKeyIdLength);
  keys_.push_back({std::move(id), std::move(bytes)});
}

std::optional<std::string> KeyIdOf(std::string_view stored) {
  if (!stored.starts_with(kEncryptedMark)) return std::nullopt;
  return std::string(stored.substr(1, kKeyIdLength));
}

}  // namespace faultline::coordinator
