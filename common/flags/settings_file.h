// Reads the file that a daemon's --config names.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/files.h"

namespace faultline {

// The value of one flag, from a file or an environment variable.
struct Setting {
  // One value, or the elements of an array.
  std::vector<std::string> values;
  // Where the setting came from, for error messages: `file:line` or a variable's name.
  std::string location;
};

// Reads a TOML file whose keys are flag names. In the result, `_` in a key is replaced with `-`.
absl::StatusOr<std::map<std::string, Setting>> ReadSettingsFile(const fs::path& file);

}  // namespace faultline
