// The test cases that a fix added or changed, each with a command that runs it alone.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "faultline/v1/inspect.pb.h"

namespace faultline::runner {

// The content of a regular file in one commit, or nothing if that has no such file.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

// Besides the test files it reads a few others, such as package.json and Cargo.toml.
absl::StatusOr<v1::ChangedTests> FindChangedTests(const v1::ListChangedTests& question,
                                                  const FileReader& before,
                                                  const FileReader& on_fix);

// The same, followed by the changed tests that it leaves out, which have no `argv`. They are the
// cases that the command cannot run alone, and the files named as tests in which cases cannot be
// told apart, which have no `name`. After a whole command, they are all files with changed tests.
absl::StatusOr<v1::ChangedTests> FindAllChangedTests(const v1::ListChangedTests& question,
                                                     const FileReader& before,
                                                     const FileReader& on_fix);

}  // namespace faultline::runner
