// Settings in git's format that are not in a file, such as a committed `.lfsconfig`.
#pragma once

#include <string>
#include <string_view>

#include "common/files.h"

struct git_config;

namespace faultline::git {

// Makes a config object, which the caller frees. The returned file must outlive it.
absl::StatusOr<Fd> OpenSettingsText(git_config** config, std::string_view text);

// Empty if the text does not set it, cannot be parsed, or includes other files.
std::string ReadSettingFromText(std::string_view text, const std::string& name);

}  // namespace faultline::git
