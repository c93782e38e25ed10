// Files that hold the settings of test tools among others: pyproject.toml, setup.cfg, package.json.
// A missing file counts as an empty one.
#pragma once

#include <string>
#include <string_view>

namespace faultline::runner {

bool MayHoldToolSettings(std::string_view path);

// One version of such a file with the test tools' settings of another in place of its own. That is
// `rest_from` itself if they are the same, and `settings_from` if either cannot be read.
std::string GraftToolSettings(std::string_view path, std::string_view rest_from,
                              std::string_view settings_from);

}  // namespace faultline::runner
