#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/files.h"

namespace faultline {

struct Setting {
  // One, or an array's.
  std::vector<std::string> values;
  // `file:line`.
  std::string place;
};

// Reads a TOML file whose keys are a daemon's flags, with `-` or `_`. They come back with `-`.
absl::StatusOr<std::map<std::string, Setting>> ReadSettingsFile(const fs::path& file);

}  // namespace faultline
