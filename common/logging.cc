#include "common/logging.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

#include "absl/strings/str_replace.h"
#include "common/text.h"

namespace faultline {
namespace {

struct LogState {
  std::unique_ptr<spdlog::logger> logger;
  LogFormat format = LogFormat::kText;
};

LogState& GetLogState() {
  static LogState state;
  return state;
}

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  if (level == LogLevel::kError) return spdlog::level::err;
  return level == LogLevel::kWarning ? spdlog::level::warn : spdlog::level::info;
}

// Returns a JSON string. PrintableLine removes control characters, so only two escapes are needed.
std::string Quoted(std::string_view text) {
  return fmt::format(R"("{}")",
                     absl::StrReplaceAll(PrintableLine(text), {{"\\", "\\\\"}, {"\"", "\\\""}}));
}

}  // namespace

void StartLogging(LogFormat format) {
  auto logger = std::make_unique<spdlog::logger>("faultline",
                                                 std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern(format == LogFormat::kJson
                          ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})"
                          : "%Y-%m-%dT%H:%M:%S.%eZ %l %v",
                      spdlog::pattern_time_type::utc);
  GetLogState() = {std::move(logger), format};
}

void LogLine(LogLevel level, std::string_view message,
             const std::map<std::string, std::string>& fields) {
  const auto& [logger, format] = GetLogState();
  if (!logger) return;
  const bool json = format == LogFormat::kJson;
  std::string line;
  for (const auto& [name, value] : fields) {
    line += json ? fmt::format("{}:{},", Quoted(name), Quoted(value))
                 : fmt::format("{}={} ", name, PrintableLine(value));
  }
  line += json ? R"("message":)" + Quoted(message) : PrintableLine(message);
  logger->log(ToSpdlog(level), spdlog::string_view_t(line));
}

}  // namespace faultline
