#pragma once

#include <functional>
#include <memory>
#include <string>

#include "common/files.h"
#include "coordinator/core/core.h"

namespace faultline::coordinator {

struct CoordinatorOptions {
  fs::path data_folder;
  CoreOptions core;

  // HOST:PORT. Callers need tokens, and the first start writes admin.token to the data folder.
  std::string listen;
  fs::path tls_certificate_file;
  fs::path tls_key_file;
  // Allows `listen` beyond loopback without TLS.
  bool behind_tls_proxy = false;

  // In place of `listen`: a socket whose folder keeps strangers out. Callers need no token.
  fs::path private_socket;

  // Called once, on another thread, if the store fails. The coordinator then serves no changes.
  std::function<void(absl::Status)> on_failure;
};

// A running coordinator. Destroying it stops it; open jobs go on at the next start.
class Coordinator {
 public:
  // `lock` is the data folder's, and is held until the store is closed.
  static absl::StatusOr<std::unique_ptr<Coordinator>> Start(const CoordinatorOptions& options,
                                                            FileLock lock);
  virtual ~Coordinator() = default;

  // Of `listen`, which may have asked for any by giving 0.
  virtual int port() const = 0;
};

// Creates the folder, for this user alone, if need be. Nothing if another coordinator has the lock.
absl::StatusOr<std::optional<FileLock>> TryLockDataFolder(const fs::path& folder);

}  // namespace faultline::coordinator
