// The keys that encrypt the store's secrets.
//
// A key file has one key on each line, as 64 hex digits. The first encrypts, and all decrypt. A
// key's id names it in records, backups and messages, and tells nothing of the key.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::coordinator {

// Thread-safe. A default one has no key, and decrypts nothing.
class Keyring {
 public:
  // Bad input if the file is missing or is no key file.
  static absl::StatusOr<Keyring> Load(const fs::path& file);

  // Puts a new key before the file's others, or makes the file. A crash leaves it as it was.
  static absl::StatusOr<Keyring> AddKey(const fs::path& file);

  // In the file's order.
  std::vector<std::string> ids() const;

  // The result is bound to the record's key, so it cannot be moved to another record or tenant.
  absl::StatusOr<std::string> Encrypt(std::string_view record_key, std::string_view value) const;

  // Nothing if the value's key is not here, or the value is damaged or not encrypted.
  std::optional<std::string> Decrypt(std::string_view record_key, std::string_view stored) const;

 private:
  struct Key {
    std::string id;
    std::string bytes;
  };

  void Append(std::string_view hex);

  std::vector<Key> keys_;
};

// The id of the key that encrypted a stored value. Nothing if it is not encrypted.
std::optional<std::string> KeyIdOf(std::string_view stored);

// The key file that is used unless another is named.
inline fs::path DefaultKeyFile(const fs::path& data_folder) {
  return data_folder / "encryption.key";
}

}  // namespace faultline::coordinator
