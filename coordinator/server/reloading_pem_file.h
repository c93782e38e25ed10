#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "common/files.h"

namespace faultline::coordinator {

// A file in memory that follows PEM files on disk, but only while they are sound. gRPC would load
// a half-written renewal, and then fail every handshake in silence.
class ReloadingPemFile {
 public:
  // Returns the text, or what is wrong with it.
  using Read = std::function<absl::StatusOr<std::string>()>;

  // The first read must succeed. Later errors are logged, and the last sound text stays.
  static absl::StatusOr<std::unique_ptr<ReloadingPemFile>> Create(Read read);

  // Valid for as long as this object lives.
  std::string path() const;

 private:
  explicit ReloadingPemFile(Read read) : read_(std::move(read)) {}

  absl::Status Refresh();
  void KeepRefreshing(const std::stop_token& stop);

  const Read read_;
  std::string text_;
  Fd file_;
  std::jthread thread_;
};

}  // namespace faultline::coordinator
