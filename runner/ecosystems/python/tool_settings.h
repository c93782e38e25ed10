// pytest's settings in files that hold others too.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace faultline::runner::python {

// As SharedSettingsFile::graft.
std::optional<std::string> ReplacePyprojectSettings(std::string_view rest_from,
                                                    std::string_view settings_from);
std::optional<std::string> ReplaceSetupCfgSettings(std::string_view rest_from,
                                                   std::string_view settings_from);

}  // namespace faultline::runner::python
