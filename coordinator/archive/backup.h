// Writing and restoring backups. A backup is a folder with a store and a checksum of its records.
// It is copied record by record, so it shares no file with the live store. Its secrets stay
// encrypted, and it contains no encryption key.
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
  // The ids of the encryption keys that the secrets need. The backup's file `key-ids` also lists
  // them.
  std::vector<std::string> key_ids;
  // Set by a restore: a message for each secret that could not be decrypted and was dropped.
  std::vector<std::string> losses;
};

// Passes every record of a store to `receive`, in key order.
using BackupSource = std::function<absl::Status(
    const std::function<absl::Status(const v1::BackupResponse&)>& receive)>;

// Writes a backup to a folder that must not exist. The folder appears only after the copy has been
// reopened, checked against its checksum, and loaded into a trial `Core` (the coordinator's state
// machine), which shows that a coordinator could start from it.
absl::StatusOr<BackupSummary> WriteBackup(const BackupSource& source, const fs::path& folder);

// Verifies a backup and creates a store from it, in a folder that must not exist. The store gets a
// new epoch (a random number that every lease must match), which voids all earlier leases, and its
// job ids skip ahead so that none is reused. Secrets that the keyring cannot decrypt are dropped.
absl::StatusOr<BackupSummary> RestoreBackup(const fs::path& backup, const fs::path& store_folder,
                                            const Keyring& keyring = {});

}  // namespace faultline::coordinator
