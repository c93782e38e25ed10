// Values that Protobuf's binary format carries though their type does not allow them.
#pragma once

#include <google/protobuf/message.h>
#include <google/protobuf/util/json_util.h>

#include <string>

#include "absl/status/statusor.h"

namespace faultline {

// Bad input, naming the field, if a Timestamp or Duration at any depth is out of range or an enum
// value is unknown.
absl::Status CheckFieldRanges(const google::protobuf::Message& message);

// ProtoJSON. It cannot spell a Timestamp or Duration that is out of range, so those are left out.
absl::StatusOr<std::string> WriteJson(const google::protobuf::Message& message,
                                      const google::protobuf::util::JsonPrintOptions& options = {});

}  // namespace faultline
