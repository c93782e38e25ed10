// Files, folders and locks, with errors as statuses. A missing path is NotFound.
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

// As open(2), always with O_CLOEXEC.
absl::StatusOr<Fd> Open(const fs::path& path, int flags, mode_t mode = 0644);

inline constexpr std::size_t kDefaultReadLimit = std::size_t{64} << 20;

// Content beyond `limit` is OutOfRange.
absl::StatusOr<std::string> ReadAll(const Fd& fd, std::size_t limit = kDefaultReadLimit);
absl::StatusOr<std::string> ReadFile(const fs::path& path, std::size_t limit = kDefaultReadLimit);

absl::Status WriteAll(const Fd& fd, std::string_view content);
absl::Status WriteFile(const fs::path& path, std::string_view content, mode_t mode = 0644);

// After a crash the file is as it was or as it should be, and never in between.
absl::Status WriteFileDurably(const fs::path& path, std::string_view content, mode_t mode = 0644);

// Makes the folder and its parents. It is no error if it exists.
absl::Status MakeFolders(const fs::path& path);

// The entries' paths, sorted.
absl::StatusOr<std::vector<fs::path>> ListFolder(const fs::path& path);

// Visits all that is in the folder, at any depth, until the first error. Follows no link in it.
absl::Status WalkFolder(const fs::path& folder,
                        absl::FunctionRef<absl::Status(const fs::path&)> visit);

// Removes a file or a whole folder, even where its permissions forbid that. Follows no link, and a
// missing path is no error.
absl::Status RemoveTree(const fs::path& path);

// Follows links. False too if the path cannot be examined.
bool Exists(const fs::path& path);

// A private folder that is removed with this object.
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

// An advisory lock between threads and processes alike, which ends with this object or its process.
// The file is created if need be.
class FileLock {
 public:
  enum class Mode { kShared, kExclusive };

  static absl::StatusOr<FileLock> Acquire(const fs::path& path, Mode mode = Mode::kExclusive);

  // Returns nothing if another holder is in the way.
  static absl::StatusOr<std::optional<FileLock>> TryAcquire(const fs::path& path,
                                                            Mode mode = Mode::kExclusive);

 private:
  explicit FileLock(Fd fd) : fd_(std::move(fd)) {}

  Fd fd_;
};

}  // namespace faultline
