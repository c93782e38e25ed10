#include "runner/execution/ignored_paths.h"

#include <algorithm>

#include "runner/ecosystems/hosts.h"
#include "runner/execution/working_copy.h"

namespace faultline::runner {
namespace {

void SearchIgnored(const WorkingCopy& copy, const fs::path& path, std::vector<fs::path>& found) {
  // Skip cached bytecode, such as __pycache__, which may not match the source under test.
  if (IsListed(path.filename().native(), &HostConventions::bytecode_folders)) return;
  if (copy.IsIgnoredAndUntracked(path)) {
    found.push_back(path);
  } else if (copy.IsRealFolder(path)) {
    for (const WorkingCopy::Entry& child : copy.Children(path)) {
      SearchIgnored(copy, child.path, found);
    }
  }
}

}  // namespace

bool StaysInside(const fs::path& path) {
  return path.is_relative() && std::ranges::find(path, fs::path("..")) == path.end();
}

absl::StatusOr<std::vector<fs::path>> FindIgnored(const fs::path& working_copy,
                                                  const std::vector<std::string>& paths) {
  std::vector<fs::path> found;
  if (paths.empty()) return found;
  WorkingCopy copy(working_copy);
  RETURN_IF_ERROR(copy.Open());
  for (const std::string& name : paths) {
    // Normalise the path, and remove any trailing slash.
    const fs::path path = (fs::path(name) / "").lexically_normal().parent_path();
    std::error_code missing;
    const fs::path parent = fs::canonical(working_copy / path.parent_path(), missing);
    if (!StaysInside(name) || (!missing && parent / path.filename() != working_copy / path)) {
      return BadInput(
          "include_ignored lists {}, which leads out of the repository or through a "
          "link. Name the real path, relative to the repository.",
          name);
    }
    if (fs::exists(fs::symlink_status(working_copy / path, missing))) {
      SearchIgnored(copy, path, found);
    }
  }
  return found;
}

}  // namespace faultline::runner
