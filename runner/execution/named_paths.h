#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// Absolute paths by name.
using NamedPaths = std::map<std::string, fs::path>;

// Reads the values of a flag such as `--fixture NAME=PATH`. Each path must exist, and each name be
// fit for a folder. Errors do not repeat a path, in case a secret was typed in its place.
absl::StatusOr<NamedPaths> ParseNamedPaths(std::string_view flag,
                                           const std::vector<std::string>& values);

// Bad input that says what there is instead, if this runner has no such thing of this kind.
absl::StatusOr<fs::path> FindNamedPath(const NamedPaths& offered, std::string_view kind,
                                       const std::string& name);

}  // namespace faultline::runner
