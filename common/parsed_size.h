// Limits on the memory that a runner's results take once parsed, which both sides apply. A message
// of very small fields takes many times its size.
#pragma once

#include <google/protobuf/message.h>

#include <cstddef>

#include "common/limits.h"
#include "common/status.h"

namespace faultline {

inline constexpr std::size_t kMaxParsedResultBytes = 16 * kMebibyte;

inline absl::Status CheckParsedSize(const google::protobuf::Message& result) {
  // Too small to be over the limit, and measuring takes longer than this.
  if (result.ByteSizeLong() < kMaxParsedResultBytes / 256) return absl::OkStatus();
  if (result.SpaceUsedLong() <= kMaxParsedResultBytes) return absl::OkStatus();
  return BadInput("the result has so many entries that it takes over {} MiB of memory",
                  kMaxParsedResultBytes / kMebibyte);
}

}  // namespace faultline
