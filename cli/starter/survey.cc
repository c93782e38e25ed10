#include "cli/starter/survey.h"

#include <re2/re2.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "common/encoding.h"
#include "common/text.h"

namespace faultline::cli {
namespace {

constexpr std::size_t kMostEntries = 20'000;
constexpr std::size_t kMostFilesToRead = 200;
constexpr std::size_t kLargestFile = std::size_t{4} << 20;

bool IsTheProjectsOwn(const fs::path& folder) {
  const std::string name = folder.filename();
  if (name.starts_with('.') || name == "node_modules" || name == "vendor") return false;
  return std::ranges::none_of(
      std::initializer_list<const char*>{"pyvenv.cfg", "CMakeCache.txt", "CACHEDIR.TAG", ".git"},
      [&](const char* marker) { return Exists(folder / marker); });
}

}  // namespace

Survey::Survey(fs::path root) : root_(std::move(root)) {
  std::deque<fs::path> folders = {root_};
  for (; !folders.empty() && files_.size() < kMostEntries; folders.pop_front()) {
    for (const fs::path& entry : ListFolder(folders.front()).value_or(std::vector<fs::path>())) {
      std::error_code ignored;
      const fs::file_status status = fs::symlink_status(entry, ignored);
      if (fs::is_regular_file(status)) files_.push_back(entry.lexically_relative(root_));
      if (fs::is_directory(status) && IsTheProjectsOwn(entry)) folders.push_back(entry);
    }
  }
}

std::string Survey::Text(const fs::path& path) const {
  return DecodeText(ReadFile(root_ / path, kLargestFile).value_or("")).value_or("");
}

std::vector<std::string> Survey::Matching(const std::string& pattern) const {
  const RE2 expression(pattern);
  std::vector<std::string> matches;
  std::ranges::copy_if(files_, std::back_inserter(matches),
                       [&](const std::string& path) { return RE2::FullMatch(path, expression); });
  return matches;
}

bool Survey::Mentions(const std::string& pattern, std::string_view text) const {
  std::vector<std::string> paths = Matching(pattern);
  paths.resize(std::min(paths.size(), kMostFilesToRead));
  return std::ranges::any_of(paths, [&](const auto& path) { return Contains(Text(path), text); });
}

}  // namespace faultline::cli
