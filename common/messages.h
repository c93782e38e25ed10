// Helpers for any Protobuf message.
#pragma once

#include <google/protobuf/message.h>
#include <google/protobuf/repeated_field.h>

#include <string>
#include <string_view>
#include <vector>

#include "common/status.h"

namespace faultline {

// Apply EscapeBytes or UnescapeBytes to every string in `message`. Inside the CLI and the runner,
// strings hold raw bytes. They are escaped when a message is sent and unescaped when it is
// received.
void EscapeStrings(google::protobuf::Message& message);
void UnescapeStrings(google::protobuf::Message& message);

// Formats `message` as indented ProtoJSON. Its strings must be valid UTF-8.
absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message);

// Parses ProtoJSON, ignoring unknown fields. Returns InvalidArgument if it is malformed.
absl::Status FromJson(std::string_view json, google::protobuf::Message& message);

template <typename T>
std::vector<T> ToVector(const google::protobuf::RepeatedPtrField<T>& field) {
  return {field.begin(), field.end()};
}

}  // namespace faultline
