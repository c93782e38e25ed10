#include "runner/execution/named_paths.h"

#include "common/text.h"
#include "runner/task/errors.h"

namespace faultline::runner {

absl::StatusOr<NamedPaths> ParseNamedPaths(std::string_view flag,
                                           const std::vector<std::string>& values) {
  NamedPaths paths;
  for (const std::string& value : values) {
    const std::size_t equals = value.find('=');
    const std::string name = value.substr(0, equals);
    if (equals == std::string::npos || name.empty() || name.starts_with('.') ||
        Contains(name, "/")) {
      return BadInput("{} takes NAME=PATH, where NAME has no slash and no leading dot", flag);
    }
    std::error_code missing;
    const fs::path path = fs::absolute(value.substr(equals + 1), missing);
    if (!Exists(path)) return BadInput("{} {} names a path that does not exist", flag, name);
    if (!paths.emplace(name, path).second) return BadInput("{} {} is given twice", flag, name);
  }
  return paths;
}

absl::StatusOr<fs::path> FindNamedPath(const NamedPaths& offered, std::string_view kind,
                                       const std::string& name) {
  if (offered.contains(name)) return offered.at(name);
  std::vector<std::string> names;
  names.reserve(offered.size());
  for (const auto& [other, path] : offered) names.push_back(other);
  return Declined(
      BadInput("This runner has no {0} named {1}. It offers {2}; --{0} {1}=PATH adds it.", kind,
               name, names.empty() ? "none" : SummarizeList(names, names.size())));
}

}  // namespace faultline::runner
