// Marks the ResourceExhausted errors that a client should retry, such as a rate limit. Unmarked
// ones, such as an exceeded quota or a full disk, are not retried.
#pragma once

#include <string_view>

#include "absl/strings/cord.h"
#include "common/status.h"

namespace faultline {

// The mark is a status payload with this key. Over gRPC, kOverloadedTrailer carries it.
inline constexpr const char* kOverloadedPayload = "faultline/overloaded";

inline absl::Status MarkOverloaded(absl::Status status) {
  status.SetPayload(kOverloadedPayload, absl::Cord());
  return status;
}

// Returns a marked ResourceExhausted error. The message's ending is part of the documented HTTP
// API.
inline absl::Status Overloaded(std::string_view cause) {
  return MarkOverloaded(Error(absl::StatusCode::kResourceExhausted, "{}; slow down", cause));
}

inline bool IsOverloaded(const absl::Status& status) {
  return status.GetPayload(kOverloadedPayload).has_value();
}

}  // namespace faultline
