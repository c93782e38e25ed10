#include "runner/ecosystems/java/source_index.h"

#include <deque>

#include "common/one_of.h"
#include "runner/tools/pattern.h"

namespace faultline::runner::java {
namespace {

constexpr std::size_t kMaxEntriesListed = 200'000;

}  // namespace

std::optional<fs::path> SourceIndex::Find(std::string_view package_and_name) {
  const std::size_t slash = package_and_name.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  const auto [answer, is_new] = answers_.try_emplace(std::string(package_and_name));
  if (is_new) {
    if (!is_built_) Build();
    answer->second =
        Search(package_and_name.substr(0, slash), std::string(package_and_name.substr(slash + 1)));
  }
  return answer->second;
}

void SourceIndex::Build() {
  is_built_ = true;
  std::deque<fs::path> folders = {tree_.root_inside()};
  for (std::size_t listed = 0; !folders.empty() && listed < kMaxEntriesListed;
       folders.pop_front()) {
    for (const std::string& name : tree_.From(folders.front()).List()) {
      ++listed;
      fs::path path = folders.front() / name;
      if (IsOneOf(path.extension().native(), {".java", ".kt", ".scala", ".groovy"})) {
        paths_by_name_[name].push_back(std::move(path));
      } else if (!name.starts_with('.') && !name.ends_with(".class") && name != "node_modules") {
        folders.push_back(std::move(path));
      }
    }
  }
}

std::optional<fs::path> SourceIndex::Search(std::string_view package,
                                            const std::string& name) const {
  static const Pattern kPackage(R"((?m)^\s*package\s+([\w.]+))");
  const auto paths = paths_by_name_.find(name);
  if (paths == paths_by_name_.end()) return std::nullopt;
  std::optional<fs::path> found;
  for (const fs::path& path : paths->second) {
    std::string declared;
    kPackage.Find(tree_.Read(path).value_or(""), declared);
    if (declared != package) continue;
    if (path.native().starts_with(tree_.directory_inside().native() + "/")) return path;
    if (!found) found = path;
  }
  return found;
}

}  // namespace faultline::runner::java
