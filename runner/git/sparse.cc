#include "runner/git/sparse.h"

#include <re2/re2.h>

#include "common/text.h"

namespace faultline::git {

SparseCone::SparseCone(std::string_view patterns) : folders_{"/"}, without_subfolders_{"/"} {
  static const RE2 kWithoutSubfolders(R"(!(/.*)\*/)", RE2::Latin1);
  static const RE2 kEscaped(R"(\\(.))", RE2::Latin1);
  for (const std::string_view line : Lines(patterns)) {
    std::string folder(line);
    const bool is_parent = RE2::FullMatch(line, kWithoutSubfolders, &folder);
    RE2::GlobalReplace(&folder, kEscaped, R"(\1)");
    (is_parent ? without_subfolders_ : folders_).insert(folder);
  }
}

bool SparseCone::Contains(const std::string& path) const {
  const std::string rooted = "/" + path;
  const std::size_t last = rooted.rfind('/');
  for (std::size_t slash = 0; slash < last; slash = rooted.find('/', slash + 1)) {
    const std::string folder = rooted.substr(0, slash + 1);
    if (folders_.contains(folder) && !without_subfolders_.contains(folder)) return true;
  }
  return folders_.contains(rooted.substr(0, last + 1));
}

}  // namespace faultline::git
