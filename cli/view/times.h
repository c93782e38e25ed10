// Formats timestamps for display.
#pragma once

#include <string>

#include "common/clock.h"

namespace faultline::cli {

// Formats the time to the minute, in the user's time zone.
inline std::string LocalTime(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M", FromProto(time), absl::LocalTimeZone());
}

}  // namespace faultline::cli
