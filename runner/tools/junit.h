#pragma once

#include <memory>
#include <string>

#include "runner/tools/tool.h"

namespace faultline::runner {

inline constexpr std::string_view kCollectedReport = "collected-report";

// Reads the JUnit XML that the sandbox collected from `path`.
std::unique_ptr<Reader> MakeJunitReader(std::string path);

}  // namespace faultline::runner
