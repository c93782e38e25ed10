// Helpers for any Protobuf message.
#pragma once

#include <google/protobuf/message.h>
#include <google/protobuf/repeated_field.h>

#include <string>
#include <string_view>
#include <vector>

#include "common/status.h"

namespace faultline {

// Inside the CLI and the runner, strings hold raw bytes. They are escaped once as a message leaves
// and unescaped once as it arrives, so nothing in between has to care. See EscapeBytes.
void EscapeStrings(google::protobuf::Message& message);
void UnescapeStrings(google::protobuf::Message& message);

// Indented ProtoJSON. The strings must be valid UTF-8.
absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message);

// Unknown fields are ignored. Anything else amiss is bad input.
absl::Status FromJson(std::string_view json, google::protobuf::Message& message);

template <typename T>
std::vector<T> ToVector(const google::protobuf::RepeatedPtrField<T>& field) {
  return {field.begin(), field.end()};
}

}  // namespace faultline
