// The programs' own log, on standard error.
#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace faultline {

enum class LogLevel { kInfo, kWarning, kError };

// Nothing is logged until this is called.
void StartLogging(std::string_view program);

// Thread-safe. The message may hold untrusted text.
void LogLine(LogLevel level, std::string_view message);

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  LogLine(level, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace faultline
