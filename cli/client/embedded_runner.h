// The runner that a `faultline` command runs in its own process when no server is given.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "cli/client/client.h"
#include "common/files.h"
#include "runner/drafting/model_options.h"

namespace faultline::runner {
class CoordinatorClient;
class Runner;
}  // namespace faultline::runner

namespace faultline::cli {

struct EmbeddedRunnerOptions {
  // Empty if the repository is not a working copy on this machine.
  fs::path working_copy;
  // 0: one for each CPU.
  uint32_t slots = 0;
  bool allow_setup_network = false;
  // Each is NAME=PATH.
  std::vector<std::string> fixtures;
  runner::ModelOptions model;
};

// A runner in this process, which takes only the jobs that name its id. It holds a file lock for
// its lifetime, so that other commands can tell when this process has died and left jobs open.
class EmbeddedRunner {
 public:
  static absl::StatusOr<std::unique_ptr<EmbeddedRunner>> Start(
      const fs::path& data_folder, const Endpoint& endpoint, const EmbeddedRunnerOptions& options,
      std::function<void(absl::Status)> on_failure);

  // Stops the runner's sandboxes.
  ~EmbeddedRunner();

  const std::string& id() const { return id_; }

 private:
  EmbeddedRunner(std::string id, fs::path lock_file, FileLock lock);

  std::string id_;
  fs::path lock_file_;
  FileLock lock_;
  std::unique_ptr<runner::CoordinatorClient> coordinator_;
  std::unique_ptr<runner::Runner> runner_;
  std::jthread thread_;
};

// Cancels the open jobs whose EmbeddedRunner no longer exists because its process has died.
absl::Status CancelOrphans(const fs::path& data_folder, Client& client,
                           const std::stop_token& stop);

}  // namespace faultline::cli
