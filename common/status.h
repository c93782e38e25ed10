// Creates and propagates errors. Users read the messages, so each should give the cause and, if
// there is one, the fix.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace faultline {

template <typename... Args>
absl::Status Error(absl::StatusCode code, fmt::format_string<Args...> format, Args&&... args) {
  return {code, fmt::format(format, std::forward<Args>(args)...)};
}

// Returns InvalidArgument: the user's input is wrong, and a retry would not help. No other status
// code blames the user.
template <typename... Args>
absl::Status BadInput(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

// Returns Internal: Faultline or its host failed. Such an error is never evidence about a test.
template <typename... Args>
absl::Status Fault(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInternal, format, std::forward<Args>(args)...);
}

// Returns "cannot <action>: <errno text>". The code is NotFound for ENOENT, and otherwise Internal.
absl::Status SystemError(std::string_view action);
absl::Status SystemError(std::string_view action, int error_number);

// Prefixes the message with "<context>: ". Keeps the code and payloads. Returns OK unchanged.
absl::Status WithContext(const absl::Status& status, std::string_view context);

inline std::string MessageOf(const absl::Status& status) {
  return std::string(status.message());
}

}  // namespace faultline

#define RETURN_IF_ERROR(expression)                               \
  do {                                                            \
    if (absl::Status returned_ = (expression); !returned_.ok()) { \
      return returned_;                                           \
    }                                                             \
  } while (false)

// Assigns the value of a StatusOr, or returns its error. For example:
// ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
#define ASSIGN_OR_RETURN(target, ...) \
  FAULTLINE_ASSIGN_OR_RETURN(FAULTLINE_PASTE(status_or_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define FAULTLINE_ASSIGN_OR_RETURN(temporary, target, ...) \
  auto temporary = (__VA_ARGS__);                          \
  if (!temporary.ok()) return temporary.status();          \
  target = *std::move(temporary)
// NOLINTEND(bugprone-macro-parentheses)

#define FAULTLINE_PASTE(left, right) FAULTLINE_PASTE_EXPANDED(left, right)
#define FAULTLINE_PASTE_EXPANDED(left, right) left##right
