// The NAME=PATH lists of toolchains, fixtures and secrets that a runner offers.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// Maps names to absolute paths.
using NamedPaths = std::map<std::string, fs::path>;

// Parses the values of a flag such as `--fixture NAME=PATH`. Each path must exist, and each name
// must be a valid folder name. Errors never quote a path, in case a secret was typed in its place.
absl::StatusOr<NamedPaths> ParseNamedPaths(std::string_view flag,
                                           const std::vector<std::string>& values);

// Returns the path with this name. If there is none, returns an InvalidArgument error that lists
// the available names and sends the task to another runner. `kind` is the flag's name, such as
// "fixture".
absl::StatusOr<fs::path> FindNamedPath(const NamedPaths& offered, std::string_view kind,
                                       const std::string& name);

}  // namespace faultline::runner
