// Reads a memory that was exported to a committed file, for a guard that has no stored memory.
#pragma once

#include <cstdint>
#include <string>

#include "cli/commands/submission.h"

namespace faultline::cli {

inline constexpr uint32_t kExportFormatVersion = 1;
inline constexpr const char* kDefaultExportPath = ".faultline/memory.json";

// Adds the tests in the file at `path` in the guard's base to the submission. The base must already
// be resolved to a commit id. Returns NotFound if the base has no such file.
absl::Status AttachExportedMemory(const std::string& path, Submission& submission);

}  // namespace faultline::cli
