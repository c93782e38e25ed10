// Refusals that pass in a moment, as against those of a quota or a full disk.
#pragma once

#include <string_view>

#include "common/status.h"

namespace faultline {

// Clients know such a refusal by how its message ends.
inline constexpr std::string_view kOverloadSuffix = "; slow down";

inline absl::Status Overloaded(std::string_view cause) {
  return Error(absl::StatusCode::kResourceExhausted, "{}{}", cause, kOverloadSuffix);
}

inline bool IsOverloaded(const absl::Status& status) {
  return absl::IsResourceExhausted(status) && MessageOf(status).ends_with(kOverloadSuffix);
}

}  // namespace faultline
