// The fuzz targets for test reports.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline::fuzz {

// kTool is a known tool's own report. kJunit and kTap may come from any command.
enum class Format { kTool, kJunit, kTap };

// Says which reader receives the input, and how.
struct ToolUse {
  Format format = Format::kTool;
  std::vector<std::string> argv;
  // The report's file name in the exchange folder. If empty, the output is the report.
  std::string report_file;
};

// Judges a run that printed `input` and also wrote it as its report.
std::string_view ReadReport(const ToolUse& tool, std::string_view input);

}  // namespace faultline::fuzz
