// Reloading certificates without ever serving an invalid one.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "common/files.h"

namespace faultline::coordinator {

// An in-memory copy of PEM files on disk. It is refreshed every second, but only with content that
// is valid. gRPC's own reloading would accept a half-written renewal, and then fail every handshake
// without logging why.
class ReloadingPemFile {
 public:
  // Returns the PEM text, or an error if the files are not valid.
  using Read = std::function<absl::StatusOr<std::string>()>;

  // Fails if the first read fails. Later errors are logged, and the last valid text stays in use.
  static absl::StatusOr<std::unique_ptr<ReloadingPemFile>> Create(Read read);

  // Returns a path from which the text can be read for as long as this object exists.
  std::string path() const;

 private:
  explicit ReloadingPemFile(Read read) : read_(std::move(read)) {}

  absl::Status Refresh();
  void RefreshPeriodically(const std::stop_token& stop);

  const Read read_;
  std::string text_;
  Fd file_;
  std::jthread thread_;
};

}  // namespace faultline::coordinator
