// Matches paths against .gitignore-style patterns.
#pragma once

#include <string_view>

namespace faultline {

// Returns true if `glob` matches the relative path or one of its parent folders. As in .gitignore,
// `*`, `?` and `[a-z]` match within one path component, `**` spans folders, and a glob with no
// slash before its end matches at any depth.
bool MatchesGlob(std::string_view glob, std::string_view path);

}  // namespace faultline
