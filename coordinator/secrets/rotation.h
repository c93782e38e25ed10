// Matching a store with its keys at a start. All of these take the store as it is on disk.
#pragma once

#include <string>
#include <vector>

#include "coordinator/secrets/keyring.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// The ids of the keys that the store's secrets are encrypted with, sorted.
absl::StatusOr<std::vector<std::string>> KeysNeededBy(const Reader& stored);

// Reads `key_file`. If that is empty, it reads the data folder's own, and makes it if the store
// needs no key yet. Bad input, with nothing changed, if a key that the store needs is not there.
absl::StatusOr<Keyring> KeyringFor(const Reader& stored, const fs::path& data_folder,
                                   const fs::path& key_file);

// Encrypts with the first key every secret that is in the clear or has another, in one commit. Then
// it removes their earlier values from the store's files; after a crash the next call does that.
// Call it after EnsureFormat, and before anything else uses the store.
absl::Status EncryptWithFirstKey(Store& stored, const Keyring& keyring);

}  // namespace faultline::coordinator
