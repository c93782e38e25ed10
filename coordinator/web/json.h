// The JSON format of the HTTP API's requests and errors.
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>

#include "absl/status/statusor.h"

namespace faultline::coordinator {

// Converts a JSON body to Protobuf's binary format without building the message. An empty body is
// an empty message. Returns InvalidArgument for an unknown field, since it may be a misspelling.
absl::StatusOr<std::string> JsonToBinary(const google::protobuf::Descriptor& type,
                                         const std::string& body);

// Returns {"error": {"code": "NOT_FOUND", "message": "..."}}.
std::string ErrorJson(const absl::Status& error);

}  // namespace faultline::coordinator
