// What the commands that work on a data folder share about its encryption key.
#pragma once

#include <string>

#include "common/flags/command.h"
#include "coordinator/secrets/keyring.h"

namespace faultline::cli {

void AddKeyFileFlag(Command& command, std::string& key_file);

// The keys in `key_file`. If that is empty, those of the data folder, which may have none.
absl::StatusOr<coordinator::Keyring> LoadAvailableKeys(const fs::path& data_folder,
                                                       const std::string& key_file);

}  // namespace faultline::cli
