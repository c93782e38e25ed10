// A first faultline.toml, made from what a project's files say about it.
#pragma once

#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::cli {

struct Starter {
  // What was recognised, such as "Python with pytest". Empty if nothing was.
  std::string kind;
  std::string test_command;
  // What the user must do before the command can work. One sentence each.
  std::vector<std::string> advice;
};

// Writes the settings file into `root`. If one is there already, that is bad input and it stays.
absl::StatusOr<Starter> WriteStarterSettings(const fs::path& root);

}  // namespace faultline::cli
