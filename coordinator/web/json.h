// Messages and errors as the HTTP API writes them.
#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "absl/status/statusor.h"

namespace faultline::coordinator {

// An empty body is an empty message. An unknown field is bad input: it may be a misspelt one.
absl::Status ParseRequest(const std::string& body, google::protobuf::Message& request);

// ProtoJSON on one line.
absl::StatusOr<std::string> CompactJson(const google::protobuf::Message& message);

// {"error": {"code": "NOT_FOUND", "message": "..."}}
std::string ErrorJson(const absl::Status& error);

int HttpStatusOf(absl::StatusCode code);

}  // namespace faultline::coordinator
