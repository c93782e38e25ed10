#include "tests/support/testing.h"

#include <google/protobuf/text_format.h>

#include "absl/time/clock.h"
#include "common/clock.h"
#include "common/text.h"

namespace faultline::testing {

::testing::AssertionResult IsError(const absl::Status& status, absl::StatusCode code,
                                   const std::string& message_part) {
  if (status.code() == code && Contains(MessageOf(status), message_part)) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure()
         << "got " << status << ", not " << code << " naming '" << message_part << "'";
}

::testing::AssertionResult IsBadInput(const absl::Status& status, const std::string& message_part) {
  return IsError(status, absl::StatusCode::kInvalidArgument, message_part);
}

void ParseTextInto(const std::string& text, google::protobuf::Message& message) {
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
    throw std::runtime_error("not a " + message.GetTypeName() + ": " + text);
  }
}

TempFolder Scratch() {
  return Must(TempFolder::Create(fs::canonical(fs::temp_directory_path())));
}

bool Eventually(const std::function<bool()>& condition, absl::Duration timeout) {
  const absl::Time deadline = SteadyNow() + timeout;
  while (!condition()) {
    if (SteadyNow() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(10));
  }
  return true;
}

fs::path SourceFolder() {
  return FAULTLINE_SOURCE_FOLDER;
}

fs::path BuildFolder() {
  return FAULTLINE_BUILD_FOLDER;
}

}  // namespace faultline::testing
