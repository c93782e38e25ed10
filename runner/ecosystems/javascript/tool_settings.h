// Replaces the test scripts and the test tool settings in package.json.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace faultline::runner::javascript {

// Both arguments are versions of a package.json. Returns `rest_from` with its test scripts and test
// tool settings replaced by those of `settings_from`, or nullopt if either cannot be parsed.
// Implements SharedSettingsFile::replace_settings.
std::optional<std::string> ReplacePackageJsonSettings(std::string_view rest_from,
                                                      std::string_view settings_from);

}  // namespace faultline::runner::javascript
