// Reads an exported memory: a repository's proven regression tests, in a committed file. A guard
// (the pre-merge run of those tests) uses it where no coordinator has them stored, as in CI.
#pragma once

#include <cstdint>
#include <string>

#include "cli/commands/submission.h"

namespace faultline::cli {

inline constexpr uint32_t kExportFormatVersion = 1;
inline constexpr const char* kDefaultExportPath = ".faultline/memory.json";

// Adds the tests in the file at `path` in the change's base commit to the submission. The base must
// already be resolved to a commit id. Returns NotFound if the base has no such file.
absl::Status AttachExportedMemory(const std::string& path, Submission& submission);

}  // namespace faultline::cli
