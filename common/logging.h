// The daemons' log, written to standard error. Never log a token or credential.
#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace faultline {

enum class LogLevel { kInfo, kWarning, kError };
enum class LogFormat { kText, kJson };

// Nothing is logged until this is called.
void StartLogging(LogFormat format);

// Writes one log entry. The message and the fields may hold untrusted text. Thread-safe.
void LogLine(LogLevel level, std::string_view message,
             const std::map<std::string, std::string>& fields = {});

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  LogLine(level, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace faultline
