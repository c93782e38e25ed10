#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline::fuzz {

// Whether it is a known tool's report, or one that any command may give.
enum class Format { kTool, kJunit, kTap };

struct ToolUse {
  Format format = Format::kTool;
  std::vector<std::string> argv;
  // The file in the exchange folder that holds the report. Empty: the output is the report.
  std::string report_file;
};

// Judges a run that printed `input`, and left it as its report too.
std::string_view ReadReport(const ToolUse& tool, std::string_view input);

}  // namespace faultline::fuzz
