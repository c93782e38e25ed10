// Files, folders and file locks. Functions return NotFound for a missing path, unless they say
// otherwise.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "common/status.h"

namespace faultline {

namespace fs = std::filesystem;

// Owns a file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int number) : number_(number) {}
  Fd(Fd&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Fd& operator=(Fd&& other) noexcept;
  ~Fd() { Close(); }

  int get() const { return number_; }
  bool valid() const { return number_ >= 0; }
  void Close();

 private:
  int number_ = -1;
};

// Calls open(2) with O_CLOEXEC added to `flags`.
absl::StatusOr<Fd> Open(const fs::path& path, int flags, mode_t mode = 0644);

inline constexpr std::size_t kDefaultReadLimit = std::size_t{64} << 20;

// Both functions return OutOfRange if there are more than `limit` bytes.
absl::StatusOr<std::string> ReadAll(const Fd& fd, std::size_t limit = kDefaultReadLimit);
absl::StatusOr<std::string> ReadFile(const fs::path& path, std::size_t limit = kDefaultReadLimit);

absl::Status WriteAll(const Fd& fd, std::string_view content);
absl::Status WriteFile(const fs::path& path, std::string_view content, mode_t mode = 0644);

// Replaces the file atomically and syncs it. After a crash it holds the old or the new content.
absl::Status WriteFileDurably(const fs::path& path, std::string_view content, mode_t mode = 0644);

// Creates the folder and its parents. Succeeds if the folder exists.
absl::Status MakeFolders(const fs::path& path);

// Returns the paths of the folder's entries, sorted.
absl::StatusOr<std::vector<fs::path>> ListFolder(const fs::path& path);

// Calls `visit` for every entry below `folder`, and stops at the first error. Does not follow
// symbolic links inside the folder.
absl::Status WalkFolder(const fs::path& folder,
                        absl::FunctionRef<absl::Status(const fs::path&)> visit);

// Removes a file or a whole folder, including read-only subfolders. Does not follow symbolic links.
// Succeeds if the path does not exist.
absl::Status RemoveTree(const fs::path& path);

// Follows symbolic links. Returns false if the path cannot be examined.
bool Exists(const fs::path& path);

// A temporary folder that only this user can access. The destructor removes it.
class TempFolder {
 public:
  static absl::StatusOr<TempFolder> Create(const fs::path& parent);

  TempFolder(TempFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  TempFolder& operator=(TempFolder&&) = delete;
  ~TempFolder();

  const fs::path& path() const { return path_; }

 private:
  explicit TempFolder(fs::path path) : path_(std::move(path)) {}

  fs::path path_;
};

// An advisory lock that excludes other threads and other processes. It is released when this object
// is destroyed or the process exits. Acquiring it creates the file if it is missing.
class FileLock {
 public:
  enum class Mode { kShared, kExclusive };

  static absl::StatusOr<FileLock> Acquire(const fs::path& path, Mode mode = Mode::kExclusive);

  // Does not block. Returns nullopt if a conflicting lock is held.
  static absl::StatusOr<std::optional<FileLock>> TryAcquire(const fs::path& path,
                                                            Mode mode = Mode::kExclusive);

 private:
  explicit FileLock(Fd fd) : fd_(std::move(fd)) {}

  Fd fd_;
};

}  // namespace faultline
