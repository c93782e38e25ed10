#include "runner/sandbox/shim/movable_folder.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <system_error>
#include <vector>

namespace faultline::shim {
namespace {

using std::filesystem::path;

// Returns the folder's status, or nullopt unless it is a folder on an overlay and not a mount
// point.
std::optional<struct stat> OverlayFolderStatus(const path& folder) {
  struct stat status{};
  struct stat parent{};
  struct statfs file_system{};
  const bool found =
      lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
      statfs(folder.c_str(), &file_system) == 0 && file_system.f_type == OVERLAYFS_SUPER_MAGIC &&
      lstat(folder.parent_path().c_str(), &parent) == 0 && parent.st_dev == status.st_dev;
  return found ? std::optional(status) : std::nullopt;
}

// Returns whether a lower layer has the folder. The chmod makes overlayfs create the folder in the
// upper layer, and the kernel reports a link count of one for a folder that is in several layers.
bool HasLowerPart(const path& folder, mode_t mode) {
  struct stat status{};
  return chmod(folder.c_str(), mode) == 0 && lstat(folder.c_str(), &status) == 0 &&
         status.st_nlink == 1;
}

std::vector<path> NamesIn(const path& folder) {
  std::vector<path> names;
  std::error_code error;
  for (std::filesystem::directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    names.push_back(it->path().filename());
  }
  return names;
}

// Moves one entry. A folder is made writable first, since it cannot change parents otherwise.
bool MoveEntry(const path& from, const path& to) {
  const std::optional<struct stat> folder = OverlayFolderStatus(from);
  if (!folder) return rename(from.c_str(), to.c_str()) == 0;
  chmod(from.c_str(), S_IRWXU);
  MakeMovable(from);
  const bool moved = rename(from.c_str(), to.c_str()) == 0;
  chmod((moved ? to : from).c_str(), folder->st_mode);
  return moved;
}

// Moves a folder's entries, and stops at the first that cannot be moved.
void MoveEntries(const path& from, const path& to) {
  for (const path& name : NamesIn(from)) {
    if (!MoveEntry(from / name, to / name)) return;
  }
}

}  // namespace

void MakeMovable(const std::string& folder) {
  const std::optional<struct stat> status = OverlayFolderStatus(folder);
  if (!status || !HasLowerPart(folder, status->st_mode)) return;
  std::string replacement = path(folder).parent_path() / ".faultline-XXXXXX";
  if (mkdtemp(replacement.data()) == nullptr) return;

  chmod(folder.c_str(), S_IRWXU);
  MoveEntries(folder, replacement);
  // The rename fails unless every entry was moved out of the folder.
  if (rename(replacement.c_str(), folder.c_str()) != 0) {
    MoveEntries(replacement, folder);
    rmdir(replacement.c_str());
  }
  const std::array times = {status->st_atim, status->st_mtim};
  chmod(folder.c_str(), status->st_mode);
  utimensat(AT_FDCWD, folder.c_str(), times.data(), 0);
}

}  // namespace faultline::shim
