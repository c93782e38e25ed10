#include "common/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "common/ids.h"

namespace faultline {
namespace {

absl::Status Sync(const Fd& fd, const fs::path& path) {
  return fsync(fd.get()) == 0 ? absl::OkStatus() : SystemError("sync " + path.string());
}

void MakeFoldersWritable(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(fs::symlink_status(path, ignored))) return;
  fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, ignored);
  for (const fs::path& entry : ListFolder(path).value_or(std::vector<fs::path>())) {
    MakeFoldersWritable(entry);
  }
}

// Calls flock(2). Returns an invalid descriptor if `operation` has LOCK_NB and the lock is held.
absl::StatusOr<Fd> Lock(const fs::path& path, int operation) {
  while (true) {
    ASSIGN_OR_RETURN(Fd fd, Open(path, O_RDONLY | O_CREAT, 0600));
    if (TEMP_FAILURE_RETRY(flock(fd.get(), operation)) != 0) {
      if (errno == EWOULDBLOCK) return Fd();
      return SystemError("lock " + path.string());
    }
    // Retry if the previous holder deleted the file, because a lock on a deleted file excludes
    // nobody.
    struct stat status{};
    if (fstat(fd.get(), &status) != 0) return SystemError("examine " + path.string());
    if (status.st_nlink > 0) return fd;
  }
}

int LockOperation(FileLock::Mode mode) {
  return mode == FileLock::Mode::kShared ? LOCK_SH : LOCK_EX;
}

}  // namespace

Fd& Fd::operator=(Fd&& other) noexcept {
  if (this != &other) {
    Close();
    number_ = std::exchange(other.number_, -1);
  }
  return *this;
}

void Fd::Close() {
  if (valid()) close(std::exchange(number_, -1));
}

absl::StatusOr<Fd> Open(const fs::path& path, int flags, mode_t mode) {
  Fd fd(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!fd.valid()) return SystemError("open " + path.string());
  return fd;
}

absl::StatusOr<std::string> ReadAll(const Fd& fd, std::size_t limit) {
  std::string content;
  std::array<char, 1 << 16> buffer;
  while (true) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(fd.get(), buffer.data(), buffer.size()));
    if (size < 0) return SystemError("read");
    if (size == 0) return content;
    content.append(buffer.data(), size);
    if (content.size() > limit) {
      return Error(absl::StatusCode::kOutOfRange, "larger than the limit of {} bytes", limit);
    }
  }
}

absl::StatusOr<std::string> ReadFile(const fs::path& path, std::size_t limit) {
  ASSIGN_OR_RETURN(const Fd fd, Open(path, O_RDONLY));
  absl::StatusOr<std::string> content = ReadAll(fd, limit);
  if (!content.ok()) return WithContext(content.status(), path.string());
  return content;
}

absl::Status WriteAll(const Fd& fd, std::string_view content) {
  while (!content.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(write(fd.get(), content.data(), content.size()));
    if (size < 0) return SystemError("write");
    content.remove_prefix(size);
  }
  return absl::OkStatus();
}

absl::Status WriteFile(const fs::path& path, std::string_view content, mode_t mode) {
  ASSIGN_OR_RETURN(const Fd fd, Open(path, O_WRONLY | O_CREAT | O_TRUNC, mode));
  return WithContext(WriteAll(fd, content), path.string());
}

absl::Status WriteFileDurably(const fs::path& path, std::string_view content, mode_t mode) {
  const fs::path temporary = fmt::format("{}.{}", path.string(), RandomHex(4));
  ASSIGN_OR_RETURN(const Fd fd, Open(temporary, O_WRONLY | O_CREAT | O_EXCL, mode));
  absl::Status status = WithContext(WriteAll(fd, content), path.string());
  if (status.ok()) status = Sync(fd, path);
  if (status.ok() && rename(temporary.c_str(), path.c_str()) != 0) {
    status = SystemError("replace " + path.string());
  }
  if (!status.ok()) {
    unlink(temporary.c_str());
    return status;
  }
  const fs::path parent = path.has_parent_path() ? path.parent_path() : ".";
  ASSIGN_OR_RETURN(const Fd folder, Open(parent, O_RDONLY | O_DIRECTORY));
  return Sync(folder, parent);
}

absl::Status MakeFolders(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  return error ? SystemError("create " + path.string(), error.value()) : absl::OkStatus();
}

absl::StatusOr<std::vector<fs::path>> ListFolder(const fs::path& path) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator it(path, error), end; !error && it != end; it.increment(error)) {
    entries.push_back(it->path());
  }
  if (error) return SystemError("list " + path.string(), error.value());
  std::ranges::sort(entries);
  return entries;
}

absl::Status WalkFolder(const fs::path& folder,
                        absl::FunctionRef<absl::Status(const fs::path&)> visit) {
  std::error_code error;
  for (fs::recursive_directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    RETURN_IF_ERROR(visit(it->path()));
  }
  return error ? SystemError("list " + folder.string(), error.value()) : absl::OkStatus();
}

absl::Status RemoveTree(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (error) {
    MakeFoldersWritable(path);
    fs::remove_all(path, error);
  }
  return error ? SystemError("remove " + path.string(), error.value()) : absl::OkStatus();
}

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

absl::StatusOr<TempFolder> TempFolder::Create(const fs::path& parent) {
  RETURN_IF_ERROR(MakeFolders(parent));
  fs::path path = parent / ("tmp-" + RandomHex(8));
  if (mkdir(path.c_str(), 0700) != 0) return SystemError("create " + path.string());
  return TempFolder(std::move(path));
}

TempFolder::~TempFolder() {
  if (!path_.empty()) RemoveTree(path_).IgnoreError();
}

absl::StatusOr<FileLock> FileLock::Acquire(const fs::path& path, Mode mode) {
  ASSIGN_OR_RETURN(Fd fd, Lock(path, LockOperation(mode)));
  return FileLock(std::move(fd));
}

absl::StatusOr<std::optional<FileLock>> FileLock::TryAcquire(const fs::path& path, Mode mode) {
  ASSIGN_OR_RETURN(Fd fd, Lock(path, LockOperation(mode) | LOCK_NB));
  if (!fd.valid()) return std::nullopt;
  return FileLock(std::move(fd));
}

}  // namespace faultline
