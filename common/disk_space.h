#pragma once

#include <cstdint>

#include "common/files.h"

namespace faultline {

// ResourceExhausted if the folder's disk has less than this free for ordinary users.
absl::Status CheckFreeSpace(const fs::path& folder, uint64_t min_bytes);

}  // namespace faultline
