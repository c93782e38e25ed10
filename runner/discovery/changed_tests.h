// Finds the test cases that a fix added or changed, and a command that runs each alone.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "faultline/v1/inspect.pb.h"

namespace faultline::runner {

// Returns the content of a regular file in one commit, or nullopt if the commit has no such file.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

// Returns one command for each changed case, or the whole command if it cannot be narrowed to one
// case. Reads the test files, and manifests such as package.json and Cargo.toml. `before` reads
// them from the commit before the fix, and `on_fix` from the fix.
absl::StatusOr<v1::ChangedTests> FindChangedTests(const v1::ListChangedTests& question,
                                                  const FileReader& before,
                                                  const FileReader& on_fix);

// Returns the result of FindChangedTests, followed by an entry without `argv` for each changed test
// that it omits: a case that the command cannot run alone, or a test file whose cases cannot be
// parsed. An entry for a file has no `name`. If the command could not be narrowed at all, every
// file with changed tests gets such an entry.
absl::StatusOr<v1::ChangedTests> FindAllChangedTests(const v1::ListChangedTests& question,
                                                     const FileReader& before,
                                                     const FileReader& on_fix);

}  // namespace faultline::runner
