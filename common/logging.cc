#include "common/logging.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

#include "common/text.h"

namespace faultline {
namespace {

std::unique_ptr<spdlog::logger>& Logger() {
  static std::unique_ptr<spdlog::logger> logger;
  return logger;
}

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  if (level == LogLevel::kError) return spdlog::level::err;
  return level == LogLevel::kWarning ? spdlog::level::warn : spdlog::level::info;
}

}  // namespace

void StartLogging(std::string_view program) {
  Logger() = std::make_unique<spdlog::logger>(std::string(program),
                                              std::make_shared<spdlog::sinks::stderr_sink_mt>());
  Logger()->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
}

void LogLine(LogLevel level, std::string_view message) {
  if (!Logger()) return;
  const std::string line = PrintableLine(message);
  Logger()->log(ToSpdlog(level), spdlog::string_view_t(line));
}

}  // namespace faultline
