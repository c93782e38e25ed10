// Making and passing on errors. Messages are for users: they name the cause and, where there is
// one, the remedy.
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

// The user's input is at fault, and trying again would not help. Only this code blames the user.
template <typename... Args>
absl::Status BadInput(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

// Faultline or its host is at fault. Never evidence about a test.
template <typename... Args>
absl::Status Fault(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInternal, format, std::forward<Args>(args)...);
}

// "cannot <action>: <what errno says>". NotFound for ENOENT, and otherwise a fault.
absl::Status SystemError(std::string_view action);
absl::Status SystemError(std::string_view action, int error_number);

// Keeps the code and puts "<context>: " before the message. Ok stays ok.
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
