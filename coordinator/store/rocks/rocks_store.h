#pragma once

#include <memory>

#include "common/files.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Opens or creates a RocksDB store in this folder. Only one process may have it open at a time.
absl::StatusOr<std::unique_ptr<DiskStore>> OpenRocksStore(const fs::path& folder);

// Opens an existing store without writing to its folder.
absl::StatusOr<std::unique_ptr<Reader>> OpenRocksStoreToRead(const fs::path& folder);

}  // namespace faultline::coordinator
