// Reads git settings from a string, such as the content of a committed `.lfsconfig`.
#pragma once

#include <string>
#include <string_view>

#include "common/files.h"

struct git_config;

namespace faultline::git {

// Sets `*config` to a libgit2 config object for `text`, which the caller must free. Returns the
// in-memory file from which the object reads. The file must outlive the object.
absl::StatusOr<Fd> OpenSettingsText(git_config** config, std::string_view text);

// Returns the setting's value. Returns an empty string if the text does not set it, cannot be
// parsed, or includes other files.
std::string ReadSettingFromText(std::string_view text, const std::string& name);

}  // namespace faultline::git
