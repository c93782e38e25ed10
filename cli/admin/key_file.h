// The --encryption-key-file flag of the commands that work on a data folder.
#pragma once

#include <string>

#include "common/flags/command.h"
#include "coordinator/secrets/keyring.h"

namespace faultline::cli {

void AddKeyFileFlag(Command& command, std::string& key_file);

// Loads the keys in `key_file`. If it is empty, loads the data folder's keys, and returns an empty
// keyring if there are none.
absl::StatusOr<coordinator::Keyring> LoadAvailableKeys(const fs::path& data_folder,
                                                       const std::string& key_file);

}  // namespace faultline::cli
