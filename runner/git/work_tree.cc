#include "runner/git/work_tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "common/text.h"
#include "runner/git/attributes.h"
#include "runner/task/errors.h"

namespace faultline::git {
namespace {

// Writes a file, a symlink or a submodule's empty folder, and returns its size.
absl::StatusOr<uint64_t> WriteEntry(const Repository& repository, const Attributes& attributes,
                                    const std::string& name, const Entry& entry,
                                    const fs::path& path) {
  if (entry.mode == Mode::kSubmodule) {
    RETURN_IF_ERROR(MakeFolders(path));
    return 0;
  }
  if (entry.mode == Mode::kLink) {
    ASSIGN_OR_RETURN(const std::string target, repository.ReadBlob(entry.id));
    if (symlink(target.c_str(), path.c_str()) == 0) return target.size();
    return SystemError("create the link " + path.string());
  }
  ASSIGN_OR_RETURN(const std::string content, attributes.CheckOut(name, entry.id));
  RETURN_IF_ERROR(WriteFile(path, content, entry.mode == Mode::kExecutable ? 0755 : 0644));
  return content.size();
}

// Writes the content of a Git LFS file or its placeholder, and returns its size.
absl::StatusOr<uint64_t> WriteLfsFile(const LfsFile& file, Mode mode, const fs::path& path) {
  std::error_code error;
  if (file.content.empty()) {
    RETURN_IF_ERROR(WriteFile(path, ""));
    fs::resize_file(path, file.size, error);
  } else {
    fs::copy_file(file.content, path, error);
  }
  if (!error) fs::permissions(path, fs::perms(mode == Mode::kExecutable ? 0755 : 0644), error);
  if (error) return SystemError("write " + path.string(), error.value());
  return file.size;
}

// Returns whether the entry is or contains a file. Git can store a folder without files, but does
// not check it out.
absl::StatusOr<bool> HasFiles(const Repository& repository, const Entry& entry) {
  if (entry.mode != Mode::kFolder) return true;
  ASSIGN_OR_RETURN(const Entries entries, ListTree(repository, entry.id));
  for (const auto& [name, inner] : entries) {
    ASSIGN_OR_RETURN(const bool found, HasFiles(repository, inner));
    if (found) return true;
  }
  return false;
}

// Collects and writes the whiteouts (overlayfs's deletion markers) that hide removed files in lower
// layers.
class Whiteouts {
 public:
  Whiteouts(const Repository& repository, const Id& tree)
      : repository_(repository), items_{{"", Entry{Mode::kFolder, tree}}} {}

  // Records a whiteout at the shortest prefix of the path that the new tree lacks. None is needed
  // if the new tree has a file or a symlink at a prefix.
  absl::Status Remove(std::string_view path) {
    std::optional<Entry> item = items_.at("");
    std::string prefix;
    for (const std::string_view name : Split(path, '/')) {
      if (item->mode != Mode::kFolder && item->mode != Mode::kSubmodule) break;
      prefix += fmt::format("{}{}", prefix.empty() ? "" : "/", name);
      if (!items_.contains(prefix)) {
        ASSIGN_OR_RETURN(items_[prefix], Child(*item, name));
      }
      item = items_.at(prefix);
      if (!item) break;
    }
    return absl::OkStatus();
  }

  absl::Status Write(const fs::path& folder) const {
    for (const auto& [path, item] : items_) {
      if (item) continue;
      RETURN_IF_ERROR(MakeFolders((folder / path).parent_path()));
      RETURN_IF_ERROR(runner::MakeWhiteout(folder / path));
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<std::optional<Entry>> Child(const Entry& parent, std::string_view name) const {
    if (parent.mode == Mode::kSubmodule) return std::nullopt;
    ASSIGN_OR_RETURN(std::optional<Entry> child, FindChild(repository_, parent.id, name));
    if (!child) return child;
    ASSIGN_OR_RETURN(const bool written, HasFiles(repository_, *child));
    return written ? child : std::nullopt;
  }

  const Repository& repository_;
  // The new tree's entry at each path that was looked up. A nullopt entry needs a whiteout.
  std::map<std::string, std::optional<Entry>> items_;
};

}  // namespace

absl::StatusOr<IndexUpdates> WriteWorkTree(const Repository& repository, const WorkTreeSpec& spec,
                                           const Layer& layer, const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const Attributes attributes,
                   Attributes::Load(repository, spec.tree, spec.changes));
  // No written path lies beneath another, so nothing is ever written through a symlink.
  Whiteouts whiteouts(repository, spec.tree);
  IndexUpdates updates;
  uint64_t bytes = 0;
  fs::path last_parent;
  for (const auto& [name, change] : spec.changes) {
    if (stop.stop_requested()) return absl::CancelledError("stopped");
    if (!change.after) {
      RETURN_IF_ERROR(whiteouts.Remove(name));
      updates.emplace_hint(updates.end(), name, std::nullopt);
      continue;
    }
    const fs::path path = layer.folder / name;
    if (path.parent_path() != last_parent) {
      last_parent = path.parent_path();
      RETURN_IF_ERROR(MakeFolders(last_parent));
    }
    IndexEntry file = {.entry = *change.after, .time = spec.time_of(name)};
    const auto lfs = spec.lfs_files.find(name);
    ASSIGN_OR_RETURN(file.size, lfs == spec.lfs_files.end()
                                    ? WriteEntry(repository, attributes, name, file.entry, path)
                                    : WriteLfsFile(lfs->second, file.entry.mode, path));
    RETURN_IF_ERROR(SetModificationTime(path, file.time));
    bytes += file.size;
    if (bytes > spec.max_bytes) {
      return runner::Declined(BadInput(
          "The tree is larger than the runner's whole cache of {} bytes.", spec.max_bytes));
    }
    updates.emplace_hint(updates.end(), name, std::move(file));
  }
  RETURN_IF_ERROR(whiteouts.Write(layer.folder));
  return updates;
}

absl::Status SetModificationTime(const fs::path& path, absl::Time time) {
  const std::array times = {absl::ToTimespec(time), absl::ToTimespec(time)};
  if (utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW) == 0) {
    return absl::OkStatus();
  }
  return SystemError("set the time of " + path.string());
}

}  // namespace faultline::git
