// Finds the programs that the shipping tests need.
#pragma once

#include <optional>
#include <string>

#include "common/text.h"
#include "tests/e2e/support/programs.h"

namespace faultline::testing {

// Finds a program that Debian does not package, in tests/tools or on PATH. In CI a missing program
// fails the test. Elsewhere the caller skips the test.
inline std::optional<std::string> FindTool(const std::string& name) {
  const std::string path = (SourceFolder() / "tests/tools/conda/bin:").string() + GetEnv("PATH");
  for (const std::string_view folder : Split(path, ':')) {
    if (Exists(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  EXPECT_EQ(GetEnv("CI"), "") << name << " is not installed";
  return std::nullopt;
}

}  // namespace faultline::testing
