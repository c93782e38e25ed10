#include "runner/overlay/folder_stack.h"

#include <algorithm>
#include <cerrno>
#include <deque>
#include <ranges>

namespace faultline::runner {
namespace {

// The kernel follows at most this many symlinks in a path.
constexpr int kMaxLinks = 40;

// Returns the type of a path in one layer. A whiteout (overlayfs's deletion marker), or a path that
// cannot be examined, is `unknown`.
fs::file_type TypeOf(const fs::path& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) {
    return errno == ENOENT ? fs::file_type::not_found : fs::file_type::unknown;
  }
  if (S_ISDIR(status.st_mode)) return fs::file_type::directory;
  if (S_ISREG(status.st_mode)) return fs::file_type::regular;
  return S_ISLNK(status.st_mode) ? fs::file_type::symlink : fs::file_type::unknown;
}

std::vector<fs::path> Entries(const fs::path& folder) {
  return ListFolder(folder).value_or(std::vector<fs::path>());
}

}  // namespace

FolderStack::Item FolderStack::Item::Child(const fs::path& name) const {
  Item child;
  if (!is_folder()) return child;
  for (const fs::path& folder : sources_) {
    fs::path path = folder / name;
    const fs::file_type type = TypeOf(path);
    if (type == fs::file_type::not_found) continue;
    if (type == fs::file_type::unknown || (child.exists() && type != child.type_)) break;
    child.type_ = type;
    child.sources_.push_back(std::move(path));
    if (!child.is_folder()) break;
  }
  return child;
}

absl::StatusOr<std::set<std::string>> FolderStack::Item::List() const {
  std::set<std::string> names;
  if (!is_folder()) return names;
  for (const fs::path& folder : std::views::reverse(sources_)) {
    std::error_code error;
    for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
      std::error_code ignored;
      if (!it->is_symlink(ignored) && it->is_character_file(ignored)) {
        names.erase(it->path().filename());
      } else {
        names.insert(it->path().filename());
      }
    }
    if (error) return SystemError("list " + folder.string(), error.value());
  }
  return names;
}

FolderStack::Item FolderStack::Root() const {
  Item root;
  if (!layers_.empty()) root.type_ = fs::file_type::directory;
  root.sources_.assign(layers_.rbegin(), layers_.rend());
  return root;
}

FolderStack::Item FolderStack::Find(const fs::path& path) const {
  std::vector<Item> parents = {Root()};
  std::deque<fs::path> remaining(path.begin(), path.end());
  int links = 0;
  while (!remaining.empty()) {
    const fs::path name = std::move(remaining.front());
    remaining.pop_front();
    const bool leads_out = name.is_absolute() || (name == ".." && parents.size() == 1);
    if (leads_out || !parents.back().is_folder()) return {};
    if (name.empty() || name == ".") continue;
    if (name == "..") {
      parents.pop_back();
      continue;
    }
    Item item = parents.back().Child(name);
    if (item.type() != fs::file_type::symlink) {
      parents.push_back(std::move(item));
      continue;
    }
    std::error_code error;
    const fs::path target = fs::read_symlink(item.on_host(), error);
    if (error || ++links > kMaxLinks) return {};
    remaining.insert(remaining.begin(), target.begin(), target.end());
  }
  return std::move(parents.back());
}

FolderStack FolderStack::Within(const fs::path& folder) const {
  const Item item = Find(folder);
  FolderStack inner;
  if (item.is_folder()) inner.layers_.assign(item.sources_.rbegin(), item.sources_.rend());
  return inner;
}

bool FolderStack::WhiteoutsHidePartOf(const fs::path& folder) const {
  if (layers_.size() <= 1) return false;
  return std::ranges::any_of(Entries(folder), [&](const fs::path& entry) {
    const fs::path name = entry.filename();
    const Item ours = Root().Child(name);
    const bool merges = ours.is_folder() && TypeOf(entry) == fs::file_type::directory;
    if (ours.exists() && !merges) return false;

    const auto covers = [&](const fs::path& layer) {
      const fs::file_type type = TypeOf(layer / name);
      return type != fs::file_type::not_found && type != fs::file_type::directory;
    };
    return std::ranges::any_of(layers_, covers) ||
           (merges && Within(name).WhiteoutsHidePartOf(entry));
  });
}

absl::Status MakeWhiteout(const fs::path& path) {
  if (mknod(path.c_str(), S_IFCHR, 0) == 0) return absl::OkStatus();
  if (errno == EPERM || errno == EOPNOTSUPP || errno == ENOSYS || errno == EACCES) {
    return Error(absl::StatusCode::kUnimplemented, "{} cannot be a whiteout", path.string());
  }
  return SystemError("create the whiteout " + path.string());
}

bool IsWhiteout(const struct stat& status) {
  return S_ISCHR(status.st_mode) && status.st_rdev == 0;
}

}  // namespace faultline::runner
