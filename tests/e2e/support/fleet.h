#pragma once

#include <deque>
#include <optional>
#include <string>

#include "tests/e2e/support/programs.h"

namespace faultline::testing {

// A real coordinator on loopback, and real runners that may read the repository.
class Fleet {
 public:
  explicit Fleet(const GitRepo& repo, Arguments coordinator_flags = {});

  ChildProgram& coordinator() { return *coordinator_; }
  const std::string& port() const { return port_; }
  const std::string& http_port() const { return http_port_; }
  fs::path data_folder() const { return repo_.scratch() / "fleet"; }

  // Restarts the coordinator on the same ports and data. The previous process must have ended.
  void StartCoordinator();

  // Joins a runner with a new token, and waits until it is connected. `token_flags` go to
  // `faultline runners token`. Runner n has the cache folder `cache-n` beside the repository.
  ChildProgram& AddRunner(const Arguments& flags = {}, const Arguments& token_flags = {});

  // Returns the environment for a runner that a test starts by itself. It has no token.
  Environment RunnerSettings(const std::string& cache) const;

  // Starts `faultline` against this fleet, as the operator unless `--token-file` is given.
  ChildProgram Start(const Arguments& arguments) const;
  Output Run(const Arguments& arguments) const { return Start(arguments).Wait(); }

  // Runs a command that must succeed, and returns the file that holds what it printed.
  std::string Save(const Arguments& arguments) const;

  // The environment of every program: the server's address and the operator's token.
  Environment env;

 private:
  const GitRepo& repo_;
  Arguments coordinator_flags_;
  std::string port_ = "0";
  std::string http_port_ = "0";
  std::optional<ChildProgram> coordinator_;
  std::deque<ChildProgram> runners_;
};

}  // namespace faultline::testing
