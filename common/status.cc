#include "common/status.h"

#include <cerrno>
#include <system_error>

namespace faultline {

absl::Status SystemError(std::string_view action) {
  return SystemError(action, errno);
}

absl::Status SystemError(std::string_view action, int error_number) {
  const absl::StatusCode code =
      error_number == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInternal;
  return Error(code, "cannot {}: {}", action, std::generic_category().message(error_number));
}

absl::Status WithContext(const absl::Status& status, std::string_view context) {
  if (status.ok()) return status;
  absl::Status result = Error(status.code(), "{}: {}", context, MessageOf(status));
  status.ForEachPayload([&result](absl::string_view type, const absl::Cord& value) {
    result.SetPayload(type, value);
  });
  return result;
}

}  // namespace faultline
