// Limits the memory that a task's result takes once parsed. A message with many small fields takes
// many times its wire size. Both the runner and the coordinator apply this limit.
#pragma once

#include <google/protobuf/message.h>

#include <cstddef>

#include "common/limits.h"
#include "common/status.h"

namespace faultline {

inline constexpr std::size_t kMaxParsedResultBytes = 16 * kMebibyte;

inline absl::Status CheckParsedSize(const google::protobuf::Message& result) {
  // SpaceUsedLong is slow, so skip it for a message that is too small to exceed the limit.
  if (result.ByteSizeLong() < kMaxParsedResultBytes / 256) return absl::OkStatus();
  if (result.SpaceUsedLong() <= kMaxParsedResultBytes) return absl::OkStatus();
  return BadInput("the result has so many entries that it takes over {} MiB of memory",
                  kMaxParsedResultBytes / kMebibyte);
}

}  // namespace faultline
