#pragma once

#include <optional>
#include <string>

#include "common/text.h"
#include "tests/e2e/support/programs.h"

namespace faultline::testing {

// A program that Debian lacks: the one that the set-up unpacked, or else one on PATH. CI must have
// it; elsewhere its tests are skipped.
inline std::optional<std::string> FindTool(const std::string& name) {
  const std::string path = (SourceFolder() / "tests/tools/conda/bin:").string() + GetEnv("PATH");
  for (const std::string_view folder : Split(path, ':')) {
    if (Exists(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  EXPECT_EQ(GetEnv("CI"), "") << name << " is not installed";
  return std::nullopt;
}

}  // namespace faultline::testing
