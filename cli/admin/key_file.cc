#include "cli/admin/key_file.h"

namespace faultline::cli {

void AddKeyFileFlag(Command& command, std::string& key_file) {
  command.Add("--encryption-key-file FILE", key_file, "(default: encryption.key in --data-dir)");
}

absl::StatusOr<coordinator::Keyring> LoadAvailableKeys(const fs::path& data_folder,
                                                       const std::string& key_file) {
  if (!key_file.empty()) return coordinator::Keyring::Load(key_file);
  const fs::path usual = coordinator::DefaultKeyFile(data_folder);
  if (!Exists(usual)) return coordinator::Keyring();
  return coordinator::Keyring::Load(usual);
}

}  // namespace faultline::cli
