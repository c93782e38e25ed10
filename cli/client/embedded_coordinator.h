// The coordinator that a command hosts when no server is given.
#pragma once

#include <memory>
#include <thread>

#include "common/files.h"
#include "common/rpc/endpoint.h"

namespace faultline::coordinator {
class Coordinator;
}  // namespace faultline::coordinator

namespace faultline::cli {

// Ensures that a data folder has a running coordinator. The command that holds the folder's lock
// hosts the coordinator. Other commands wait for the lock, and one of them takes over when the host
// exits.
class EmbeddedCoordinator {
 public:
  using OnFailure = std::function<void(absl::Status)>;

  // `on_failure` is called, on another thread, if hosting fails later on.
  static absl::StatusOr<std::unique_ptr<EmbeddedCoordinator>> Start(const fs::path& data_folder,
                                                                    OnFailure on_failure);
  ~EmbeddedCoordinator();

  Endpoint endpoint() const;

 private:
  EmbeddedCoordinator(fs::path data_folder, Fd socket_folder, OnFailure on_failure);

  fs::path socket() const;
  absl::Status Host(FileLock lock);
  absl::Status StandBy(const std::stop_token& stop);

  fs::path data_folder_;
  Fd socket_folder_;
  OnFailure on_failure_;
  std::unique_ptr<coordinator::Coordinator> coordinator_;
  std::jthread standby_;
};

}  // namespace faultline::cli
