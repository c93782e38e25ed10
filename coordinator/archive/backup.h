// A backup is a folder with a store and a checksum of its records. It is copied record by record,
// so it shares no file with the live store. Its secrets stay encrypted, and it holds no key.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "common/files.h"
#include "coordinator/secrets/keyring.h"
#include "faultline/v1/archive_service.pb.h"

namespace faultline::coordinator {

struct BackupSummary {
  uint64_t records = 0;
  uint64_t open_jobs = 0;
  // The keys that its secrets are encrypted with. The file `key-ids` in the backup lists them too.
  std::vector<std::string> key_ids;
  // After a restore: a sentence for each secret that was left out.
  std::vector<std::string> losses;
};

// Passes every record of a store to `receive`, in order of key.
using BackupSource = std::function<absl::Status(
    const std::function<absl::Status(const v1::BackupResponse&)>& receive)>;

// Writes a backup to a folder that does not exist yet. The folder appears only once its store has
// been opened again, read whole, and found to be one that a coordinator can recover from.
absl::StatusOr<BackupSummary> WriteBackup(const BackupSource& source, const fs::path& folder);

// Verifies a backup and makes a store of it, in a folder that does not exist yet. The store gets a
// new epoch, so that no lease from before it counts, and its job ids jump, so that none is reused.
// Secrets that the keyring cannot decrypt are left out.
absl::StatusOr<BackupSummary> RestoreBackup(const fs::path& backup, const fs::path& store_folder,
                                            const Keyring& keyring = {});

}  // namespace faultline::coordinator
