#include "common/glob.h"

#include <fnmatch.h>

#include <algorithm>
#include <string>
#include <vector>

#include "common/text.h"

namespace faultline {

bool MatchesGlob(std::string_view glob, std::string_view path) {
  if (glob.ends_with('/')) glob.remove_suffix(1);
  if (glob.empty()) return false;
  std::vector<std::string_view> patterns = Split(glob, '/');
  if (patterns.size() == 1 && glob != ".") patterns.insert(patterns.begin(), "**");
  const std::vector<std::string_view> names = Split(path, '/');

  // matched[n] is true if the patterns seen so far match exactly the first n names.
  std::vector<bool> matched(names.size() + 1);
  matched[0] = true;
  for (const std::string_view pattern : patterns) {
    if (pattern.empty() || pattern == ".") continue;
    std::vector<bool> next(matched.size());
    for (std::size_t count = 0; count <= names.size(); ++count) {
      if (pattern == "**") {
        next[count] = matched[count] || (count > 0 && next[count - 1]);
      } else if (count > 0 && matched[count - 1]) {
        const std::string name(names[count - 1]);
        next[count] = fnmatch(std::string(pattern).c_str(), name.c_str(), 0) == 0;
      }
    }
    matched = std::move(next);
  }
  return std::ranges::count(matched, true) > 0;
}

}  // namespace faultline
