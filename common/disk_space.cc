#include "common/disk_space.h"

namespace faultline {

absl::Status CheckFreeSpace(const fs::path& folder, uint64_t min_bytes) {
  std::error_code error;
  const fs::space_info space = fs::space(folder, error);
  if (error) return SystemError("examine " + folder.string(), error.value());
  if (space.available >= min_bytes) return absl::OkStatus();
  return Error(absl::StatusCode::kResourceExhausted,
               "its disk has {} MiB free, and needs at least {} MiB", space.available >> 20,
               min_bytes >> 20);
}

}  // namespace faultline
