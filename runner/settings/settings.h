// Parses a repository's settings file, which docs/settings.md describes.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "faultline/v1/project.pb.h"

namespace faultline::runner {

// The name of the settings file, at the root of the repository.
inline constexpr std::string_view kSettingsFile = "faultline.toml";

// Returns InvalidArgument for any error in the file, as "<file_name>:<line>: ...".
absl::StatusOr<v1::Project> ParseSettings(std::string_view bytes, std::string_view file_name);

}  // namespace faultline::runner
