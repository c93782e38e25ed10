// Helpers for all tests: status checks, message literals, temporary folders and polling.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include "absl/time/time.h"
#include "common/files.h"
#include "common/status.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace faultline::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

// Throws if the status is an error, which fails the test. Works in helpers and constructors too.
inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename T>
T Must(absl::StatusOr<T> value) {
  Must(value.status());
  return *std::move(value);
}

// Checks the status code, and that the message contains `message_part`. For example:
// EXPECT_TRUE(IsError(Open(path).status(), absl::StatusCode::kNotFound, "cannot open"));
::testing::AssertionResult IsError(const absl::Status& status, absl::StatusCode code,
                                   const std::string& message_part);
::testing::AssertionResult IsBadInput(const absl::Status& status, const std::string& message_part);

void ParseTextInto(const std::string& text, google::protobuf::Message& message);

// Parses a message from Protobuf's text format. Throws if the text is invalid.
template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  ParseTextInto(text, message);
  return message;
}

// Creates a folder under the system's temporary folder.
TempFolder Scratch();

fs::path SourceFolder();
fs::path BuildFolder();

// Polls until the condition holds. Returns false on timeout, which exists only to stop a broken
// test from hanging.
[[nodiscard]] bool Eventually(const std::function<bool()>& condition,
                              absl::Duration timeout = absl::Minutes(2));

}  // namespace faultline::testing
