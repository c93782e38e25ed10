// Handles out-of-range values, which Protobuf's binary format accepts and ProtoJSON does not.
#pragma once

#include <google/protobuf/message.h>
#include <google/protobuf/util/json_util.h>

#include <string>

#include "absl/status/statusor.h"

namespace faultline {

// Returns InvalidArgument, naming the field, if a Timestamp or Duration at any depth is out of
// range or an enum value is unknown.
absl::Status CheckFieldRanges(const google::protobuf::Message& message);

// Formats `message` as ProtoJSON. Omits any Timestamp or Duration that is out of range.
absl::StatusOr<std::string> WriteJson(const google::protobuf::Message& message,
                                      const google::protobuf::util::JsonPrintOptions& options = {});

}  // namespace faultline
