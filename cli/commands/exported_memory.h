// The memory as a committed file, for a guard that has no stored one.
#pragma once

#include <cstdint>
#include <string>

#include "cli/commands/submission.h"

namespace faultline::cli {

inline constexpr uint32_t kExportFormatVersion = 1;
inline constexpr const char* kUsualExportPath = ".faultline/memory.json";

// Gives the submission's guard the tests of the file at this path in its base, which must be
// pinned. NotFound if the base has no such file.
absl::Status AttachExportedMemory(const std::string& path, Submission& submission);

}  // namespace faultline::cli
