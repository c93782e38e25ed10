// A backup is a folder with a store and a checksum of its records. It is copied record by record,
// so it shares no file with the live store.
#pragma once

#include <cstdint>
#include <functional>

#include "common/files.h"
#include "faultline/v1/archive_service.pb.h"

namespace faultline::coordinator {

struct BackupSummary {
  uint64_t records = 0;
  uint64_t open_jobs = 0;
};

// Passes every record of a store to `receive`, in order of key.
using BackupSource = std::function<absl::Status(
    const std::function<absl::Status(const v1::BackupResponse&)>& receive)>;

// Writes a backup to a folder that does not exist yet. The folder appears only once its store has
// been opened again, read whole, and found to be one that a coordinator can recover from.
absl::StatusOr<BackupSummary> WriteBackup(const BackupSource& source, const fs::path& folder);

// Verifies a backup and makes a store of it, in a folder that does not exist yet. The store gets a
// new epoch, so that no lease from before it counts, and its job ids jump, so that none is reused.
absl::StatusOr<BackupSummary> RestoreBackup(const fs::path& backup, const fs::path& store_folder);

}  // namespace faultline::coordinator
