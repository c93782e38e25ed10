#include "runner/sandbox/shim/collector.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include <cstddef>
#include <span>
#include <system_error>
#include <utility>
#include <vector>

#include "runner/sandbox/shim/collected_files.h"
#include "runner/sandbox/shim/descriptor.h"

namespace faultline::shim {
namespace {

using std::filesystem::path;

constexpr std::size_t kMaxSearchedEntries = 2'000'000;
// The limit on the total length of the matching paths.
constexpr std::size_t kMaxMatchBytes = 16 << 20;

// Finds the regular files that match a glob. As in a shell, a wildcard does not match a leading
// dot, and `**` follows no symlink.
class GlobSearch {
 public:
  // Matches `names`, the remaining components of the pattern, beneath `place`.
  void Search(const path& place, std::span<const std::string> names) {
    std::error_code error;
    if (overflowed()) return;
    if (names.empty()) {
      if (std::filesystem::is_directory(place, error)) return SearchFolder(place);
      return AddIfFile(place);
    }
    const std::string& name = names.front();
    if (name == "**") {
      // A trailing `**` matches the same files as the folder itself.
      Search(place, names.subspan(1));
      if (names.size() == 1) return;
      for (const path& folder : List(place, "*", /*only_folders=*/true)) Search(folder, names);
    } else if (name.find_first_of("*?[") == std::string::npos ||
               std::filesystem::exists(place / name, error)) {
      Search(place / name, names.subspan(1));
    } else {
      for (const path& entry : List(place, name)) Search(entry, names.subspan(1));
    }
  }

  bool overflowed() const { return entries_ > kMaxSearchedEntries || bytes_ > kMaxMatchBytes; }
  const std::vector<path>& files() const { return files_; }

 private:
  void SearchFolder(const path& folder) {
    for (const path& file : List(folder, "*.xml")) AddIfFile(file);
    for (const path& inner : List(folder, "*", /*only_folders=*/true)) SearchFolder(inner);
  }

  void AddIfFile(const path& file) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error)) return;
    bytes_ += file.native().size();
    if (!overflowed()) files_.push_back(file.lexically_normal());
  }

  std::vector<path> List(const path& folder, const std::string& wildcard,
                         bool only_folders = false) {
    std::vector<path> matches;
    std::error_code error;
    std::filesystem::directory_iterator entry(folder, error);
    for (; !error && entry != std::filesystem::end(entry) && !overflowed();
         entry.increment(error)) {
      ++entries_;
      std::error_code ignored;
      if (only_folders && (entry->is_symlink(ignored) || !entry->is_directory(ignored))) continue;
      if (fnmatch(wildcard.c_str(), entry->path().filename().c_str(), FNM_PERIOD) == 0) {
        matches.push_back(entry->path());
      }
    }
    return matches;
  }

  std::vector<path> files_;
  std::size_t entries_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

Collector::Collector(path directory, path pattern)
    : directory_(std::move(directory)), pattern_(std::move(pattern)) {
  // Remove an old report, since a tool may append to it. A symlink to a folder is kept.
  std::error_code error;
  if (!std::filesystem::is_directory(directory_ / pattern_, error)) {
    unlink((directory_ / pattern_).c_str());
  }
  earlier_ = FindMatches();
}

void Collector::CollectTo(const std::string& destination) const {
  const std::string packed = PackNewMatches().value_or("too many");
  const Descriptor file(open(destination.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
  if (write(file.get(), packed.data(), packed.size()) != std::ssize(packed)) {
    unlink(destination.c_str());
  }
}

std::optional<Collector::Matches> Collector::FindMatches() const {
  std::vector<std::string> names;
  for (const path& name : pattern_.relative_path()) {
    if (!name.empty()) names.push_back(name);
  }
  GlobSearch search;
  search.Search(pattern_.is_absolute() ? "/" : directory_, names);
  if (search.overflowed()) return std::nullopt;

  Matches matches;
  for (const path& file : search.files()) {
    std::error_code error;
    matches[file] = {.modified = std::filesystem::last_write_time(file, error),
                     .size = std::filesystem::file_size(file, error)};
  }
  return matches;
}

std::optional<std::string> Collector::PackNewMatches() const {
  const std::optional<Matches> matches = FindMatches();
  if (!matches || !earlier_) return std::nullopt;
  std::string packed;
  for (const auto& [file, version] : *matches) {
    const auto earlier = earlier_->find(file);
    if (earlier != earlier_->end() && earlier->second == version) continue;
    if (version.size > kMaxCollectedBytes) return std::nullopt;
    packed += Pack({file.lexically_proximate(directory_).native(), ReadStart(file, version.size)});
    if (packed.size() > kMaxCollectedBytes) return std::nullopt;
  }
  return packed;
}

}  // namespace faultline::shim
