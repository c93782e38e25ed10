#include "runner/sandbox/locked_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include "common/ids.h"

namespace faultline::runner {
namespace {

constexpr std::string_view kPrefix = "faultline-run-";

// Locks the folder. Returns NotFound if it has been removed or another owner has locked it.
absl::StatusOr<Fd> LockFolder(const fs::path& path) {
  ASSIGN_OR_RETURN(Fd fd, Open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
  if (flock(fd.get(), LOCK_EX | LOCK_NB) != 0) {
    return SystemError("lock " + path.string(), errno == EWOULDBLOCK ? ENOENT : errno);
  }
  // The previous holder of the lock may have removed the folder after it was opened here.
  if (!Exists(path)) return SystemError("lock " + path.string(), ENOENT);
  return fd;
}

}  // namespace

absl::StatusOr<LockedFolder> LockedFolder::Create(const fs::path& parent, Remover remove) {
  while (true) {
    fs::path path = parent / fmt::format("{}{}", kPrefix, RandomHex(8));
    if (mkdir(path.c_str(), 0700) != 0) return SystemError("create " + path.string());
    absl::StatusOr<Fd> lock = LockFolder(path);
    if (lock.ok()) return LockedFolder(std::move(path), *std::move(lock), remove);
    // NotFound means that RemoveAbandoned took the folder between mkdir and the lock, so try again.
    if (!absl::IsNotFound(lock.status())) return lock.status();
  }
}

void LockedFolder::RemoveAbandoned(const fs::path& parent, Remover remove) {
  for (const fs::path& path : ListFolder(parent).value_or(std::vector<fs::path>())) {
    if (!path.filename().native().starts_with(kPrefix)) continue;
    if (const absl::StatusOr<Fd> lock = LockFolder(path); lock.ok()) remove(path).IgnoreError();
  }
}

LockedFolder::~LockedFolder() {
  if (lock_.valid()) remove_(path_).IgnoreError();
}

}  // namespace faultline::runner
