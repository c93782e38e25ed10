// Messages and errors as the HTTP API writes them.
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>

#include "absl/status/statusor.h"

namespace faultline::coordinator {

// Turns a body into Protobuf's binary format without building the message. An
// empty body is an empty message. An unknown field is bad input: it may be a misspelt one.
absl::StatusOr<std::string> JsonToBinary(const google::protobuf::Descriptor& type,
                                         const std::string& body);

// {"error": {"code": "NOT_FOUND", "message": "..."}}
std::string ErrorJson(const absl::Status& error);

}  // namespace faultline::coordinator
