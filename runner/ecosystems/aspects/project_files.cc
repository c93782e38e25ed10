#include "runner/ecosystems/aspects/project_files.h"

#include <re2/re2.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "common/text.h"
#include "runner/ecosystems/aspects/manifests.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxEntries = 20'000;
constexpr std::size_t kMaxFilesToRead = 200;

}  // namespace

ProjectFiles::ProjectFiles(fs::path root, bool (*is_own_folder)(const fs::path&))
    : root_(std::move(root)) {
  std::deque<fs::path> folders = {root_};
  for (; !folders.empty() && files_.size() < kMaxEntries; folders.pop_front()) {
    for (const fs::path& entry : ListFolder(folders.front()).value_or(std::vector<fs::path>())) {
      std::error_code ignored;
      const fs::file_status status = fs::symlink_status(entry, ignored);
      if (fs::is_regular_file(status)) files_.push_back(entry.lexically_relative(root_));
      if (fs::is_directory(status) && is_own_folder(entry)) folders.push_back(entry);
    }
  }
}

std::string ProjectFiles::Text(const fs::path& path) const {
  return ReadManifest(root_ / path);
}

std::vector<std::string> ProjectFiles::FindMatching(const std::string& pattern) const {
  const RE2 expression(pattern);
  std::vector<std::string> matches;
  std::ranges::copy_if(files_, std::back_inserter(matches),
                       [&](const std::string& path) { return RE2::FullMatch(path, expression); });
  return matches;
}

bool ProjectFiles::AnyFileContains(const std::string& pattern, std::string_view text) const {
  std::vector<std::string> paths = FindMatching(pattern);
  paths.resize(std::min(paths.size(), kMaxFilesToRead));
  return std::ranges::any_of(paths, [&](const auto& path) { return Contains(Text(path), text); });
}

}  // namespace faultline::runner
