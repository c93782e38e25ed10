// Checks how much disk space is free.
#pragma once

#include <cstdint>

#include "common/files.h"

namespace faultline {

// Returns ResourceExhausted if unprivileged users have less than `min_bytes` free on the file
// system that holds `folder`.
absl::Status CheckFreeSpace(const fs::path& folder, uint64_t min_bytes);

}  // namespace faultline
