// Searches the contents of files.
#pragma once

#include <string_view>

#include "common/text.h"
#include "tests/support/testing.h"

namespace faultline::testing {

// Returns true if any file under the folder contains the bytes. The folder must not be changing.
inline bool AnyFileContains(const fs::path& folder, std::string_view bytes) {
  bool found = false;
  Must(WalkFolder(folder, [&](const fs::path& path) {
    if (fs::is_regular_file(path) && Contains(Must(ReadFile(path)), bytes)) found = true;
    return absl::OkStatus();
  }));
  return found;
}

}  // namespace faultline::testing
