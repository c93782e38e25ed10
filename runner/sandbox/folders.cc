#include "runner/sandbox/folders.h"

#include <fcntl.h>
#include <fts.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include "runner/overlay/folder_stack.h"

namespace faultline::runner {
namespace {

absl::Status ForceFolder(const fs::path& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode)) {
    if (chmod(path.c_str(), status.st_mode | S_IRWXU) == 0) return absl::OkStatus();
  } else {
    RETURN_IF_ERROR(RemoveTree(path));
    if (mkdir(path.c_str(), 0755) == 0) return absl::OkStatus();
  }
  return SystemError("create " + path.string());
}

absl::Status CopyFolderOver(const fs::path& from, const fs::path& to, mode_t mode) {
  RETURN_IF_ERROR(ForceFolder(to));
  ASSIGN_OR_RETURN(const std::vector<fs::path> entries, ListFolder(from));
  for (const fs::path& entry : entries) RETURN_IF_ERROR(CopyOver(entry, to / entry.filename()));
  return chmod(to.c_str(), mode) == 0 ? absl::OkStatus() : SystemError("copy " + from.string());
}

}  // namespace

void VisitTree(const fs::path& path, const std::function<void(const struct stat&)>& visit) {
  std::string root = path;
  const std::array<char*, 2> roots = {root.data(), nullptr};
  const std::unique_ptr<FTS, int (*)(FTS*)> walk(
      fts_open(roots.data(), FTS_PHYSICAL | FTS_NOCHDIR, nullptr), fts_close);
  while (const FTSENT* entry = walk ? fts_read(walk.get()) : nullptr) {
    const int kind = entry->fts_info;
    if (kind != FTS_DP && kind != FTS_NS && kind != FTS_ERR) visit(*entry->fts_statp);
  }
}

uint64_t DiskUsage(const fs::path& path) {
  // Each entry counts as at least this size, since empty files use disk space too.
  constexpr uint64_t kMinEntryBytes = 512;
  uint64_t bytes = 0;
  VisitTree(path, [&](const struct stat& status) {
    // A file's size is divided among its hard links, so that it is counted only once.
    const uint64_t names = S_ISDIR(status.st_mode) ? 1 : std::max<uint64_t>(status.st_nlink, 1);
    bytes += std::max<uint64_t>(status.st_blocks * S_BLKSIZE / names, kMinEntryBytes);
  });
  return bytes;
}

absl::Status CopyOver(const fs::path& from, const fs::path& to) {
  struct stat status{};
  if (lstat(from.c_str(), &status) != 0) return SystemError("examine " + from.string());

  if (S_ISDIR(status.st_mode)) {
    RETURN_IF_ERROR(CopyFolderOver(from, to, status.st_mode));
  } else if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) {
    RETURN_IF_ERROR(RemoveTree(to));
    std::error_code error;
    fs::copy(from, to, fs::copy_options::copy_symlinks, error);
    if (error) return SystemError("copy " + from.string(), error.value());
  } else {
    return IsWhiteout(status) ? RemoveTree(to) : absl::OkStatus();
  }

  // Keep the times, since build tools compare them.
  const std::array<timespec, 2> times = {status.st_atim, status.st_mtim};
  if (utimensat(AT_FDCWD, to.c_str(), times.data(), AT_SYMLINK_NOFOLLOW) != 0) {
    return SystemError("copy " + from.string());
  }
  return absl::OkStatus();
}

absl::Status ForceFolders(const fs::path& root, const fs::path& relative) {
  fs::path path = root;
  for (const fs::path& part : relative) RETURN_IF_ERROR(ForceFolder(path /= part));
  return absl::OkStatus();
}

}  // namespace faultline::runner
