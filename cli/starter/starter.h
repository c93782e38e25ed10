// A first faultline.toml, made from what a project's files say about it.
#pragma once

#include "common/files.h"
#include "runner/ecosystems/aspects/project_conventions.h"

namespace faultline::cli {

using runner::DetectedProject;

// Writes the settings file into `root`. If one is there already, that is bad input and it stays.
absl::StatusOr<DetectedProject> WriteStarterSettings(const fs::path& root);

}  // namespace faultline::cli
