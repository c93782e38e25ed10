// Loads and rotates encryption keys at start-up. In all of these functions, `stored` is the raw
// store, without the wrapper that decrypts secrets as they are read.
#pragma once

#include <string>
#include <vector>

#include "coordinator/secrets/keyring.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Returns the sorted ids of the keys that the store's secrets are encrypted with.
absl::StatusOr<std::vector<std::string>> KeysNeededBy(const Reader& stored);

// Loads `key_file`. If that is empty, loads the default key file, and creates it if the store needs
// no key yet. Returns InvalidArgument, and changes nothing, if a key that the store needs is
// missing.
absl::StatusOr<Keyring> KeyringFor(const Reader& stored, const fs::path& data_folder,
                                   const fs::path& key_file);

// Encrypts with the keyring's first (newest) key, in one commit, every secret that is in plaintext
// or under an older key. Then compacts the old values out of the store's files; after a crash, the
// next call finishes that. Call this after EnsureFormat and before anything else uses the store.
absl::Status EncryptWithFirstKey(Store& stored, const Keyring& keyring);

}  // namespace faultline::coordinator
