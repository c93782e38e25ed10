#pragma once

#include <memory>
#include <string>

#include "runner/execution/executor.h"
#include "tests/support/git_repo.h"
#include "tests/support/testing.h"

namespace faultline::testing {

// An executor for a made-up user, with a home folder and a repository in it.
class Rig {
 public:
  struct Ran {
    v1::RunResult result;
    std::string log;
    absl::Duration metered;
  };

  // Without `overlays`, bubblewrap plays an old version of itself.
  explicit Rig(bool overlays = true);

  // Creates the executor from `options`. The first run does so if need be.
  void Start();

  // A tree whose id follows from its files.
  runner::Checkout Tree(const Files& files) const;

  // That tree with a layer of changes. No content is a whiteout.
  runner::Checkout Changed(runner::Checkout tree, const Files& changes) const;

  // Runs `sh -c SCRIPT` for its exit code, with these further fields of the task in text format.
  // Thread-safe once started.
  absl::StatusOr<Ran> TryRun(const runner::Checkout& tree, const std::string& script,
                             const std::string& fields = "");
  absl::StatusOr<Ran> TryRun(const runner::Checkout& tree, const v1::RunTask& task);

  // The log of a run. The test fails unless the run passes.
  std::string Output(const runner::Checkout& tree, const std::string& script,
                     const std::string& fields = "");

  const GitRepo repo;
  const fs::path home = repo.scratch();
  runner::ExecutorOptions options;
  std::string tenant = "acme";
  v1::Repository repository;
  // What the executor is told of every `setup`.
  bool merged = true;

 private:
  std::unique_ptr<runner::Executor> executor_;
};

// For tests that run once with overlays and once with copies.
class WithAndWithoutOverlays : public ::testing::TestWithParam<bool> {
 public:
  static std::string Name(const ::testing::TestParamInfo<bool>& test) {
    return test.param ? "Overlaid" : "Copied";
  }

 protected:
  Rig rig{GetParam()};
};

// Writes an executable shell script, and the folders that it is in.
void WriteProgram(const fs::path& path, const std::string& script);

}  // namespace faultline::testing
