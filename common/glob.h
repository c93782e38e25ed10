#pragma once

#include <string_view>

namespace faultline {

// Whether a glob matches a relative path, or a folder that holds it. As in .gitignore, `*`, `?` and
// `[a-z]` stay within one name, `**` spans folders, and a glob with no slash before its end matches
// at any depth.
bool MatchesGlob(std::string_view glob, std::string_view path);

}  // namespace faultline
