// The keys that encrypt the store's secrets.
//
// A key file has one key per line, as 64 hex digits. The first key encrypts, and any key may
// decrypt. Records, backups and messages refer to a key by its id, which reveals nothing about the
// key.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::coordinator {

// The keys of one key file. A default-constructed keyring is empty. Thread-safe.
class Keyring {
 public:
  // Returns InvalidArgument if the file is missing or malformed.
  static absl::StatusOr<Keyring> Load(const fs::path& file);

  // Atomically adds a new first key to the file, creating the file if necessary.
  static absl::StatusOr<Keyring> AddKey(const fs::path& file);

  // Returns the keys' ids, in the order of the file.
  std::vector<std::string> ids() const;

  // Encrypts a value with the first key. The ciphertext is bound to `record_key`, so it cannot be
  // moved to another record or tenant.
  absl::StatusOr<std::string> Encrypt(std::string_view record_key, std::string_view value) const;

  // Returns nullopt if the value is not encrypted, is damaged, or needs a key that is not here.
  std::optional<std::string> Decrypt(std::string_view record_key, std::string_view stored) const;

 private:
  struct Key {
    std::string id;
    std::string bytes;
  };

  void Append(std::string_view hex);

  std::vector<Key> keys_;
};

// Returns the id of the key that encrypted a stored value, or nullopt if it is not encrypted.
std::optional<std::string> KeyIdOf(std::string_view stored);

// Returns the key file to use when --encryption-key-file is not given.
inline fs::path DefaultKeyFile(const fs::path& data_folder) {
  return data_folder / "encryption.key";
}

}  // namespace faultline::coordinator
