// Time: reading it, and its forms in messages and for people.
#pragma once

#include <google/protobuf/duration.pb.h>
#include <google/protobuf/timestamp.pb.h>

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace faultline {

// One instant on both clocks. Records carry `wall`. Deadlines use `steady`, which never jumps and
// means nothing outside this process.
struct Moment {
  absl::Time wall;
  absl::Time steady;
};

Moment Now();
absl::Time SteadyNow();

google::protobuf::Duration ToProto(absl::Duration duration);
google::protobuf::Timestamp ToProto(absl::Time time);
absl::Duration FromProto(const google::protobuf::Duration& duration);
absl::Time FromProto(const google::protobuf::Timestamp& time);

// "45 ms", "1.2 s", "3 min 20 s".
std::string HumanDuration(absl::Duration duration);

// Reads a positive duration of at most a year, such as "90s", "1h30m", or bare seconds.
absl::StatusOr<absl::Duration> ParseDuration(std::string_view text);

}  // namespace faultline
