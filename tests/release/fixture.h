// The fixtures that the release ba2149b wrote. README.md describes them.
#pragma once

#include <string>

#include "tests/support/testing.h"

namespace faultline::testing {

inline constexpr int kEndedJobs = 14;
inline constexpr int kOpenJobs = 11;

fs::path ReleaseFile(const std::string& name);

// Unpacks stored.tar.xz into the folder.
void UnpackRelease(const fs::path& folder);

}  // namespace faultline::testing
