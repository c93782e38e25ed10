// Replaces pytest's settings in files that also hold other settings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace faultline::runner::python {

// These implement SharedSettingsFile::replace_settings for pyproject.toml and setup.cfg. They
// return the text `rest_from` with its pytest settings replaced by those in the text
// `settings_from`, or nullopt if a text cannot be parsed.
std::optional<std::string> ReplacePyprojectSettings(std::string_view rest_from,
                                                    std::string_view settings_from);
std::optional<std::string> ReplaceSetupCfgSettings(std::string_view rest_from,
                                                   std::string_view settings_from);

}  // namespace faultline::runner::python
