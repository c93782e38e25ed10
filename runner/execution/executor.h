#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "common/process.h"
#include "faultline/v1/run.pb.h"
#include "runner/execution/named_paths.h"
#include "runner/execution/setup_access.h"
#include "runner/overlay/checkout.h"
#include "runner/task/context.h"

namespace faultline::runner {

struct ExecutorOptions {
  // Layers and each run's scratch space are kept here. Several processes may share it.
  fs::path cache_folder;
  uint64_t cache_bytes = uint64_t{10} << 30;

  // Embedded mode: the user's working copy. Trees are mounted at its path, over its ignored
  // dependency folders. Empty: at one fixed path, with nothing borrowed.
  fs::path working_copy;

  // Where PATH, HOME and the toolchain managers' variables are looked up.
  Environment host_env;

  // Read-only root folders that a project may ask for by name.
  NamedPaths toolchains;
  // Likewise, data for its tests and services.
  NamedPaths fixtures;

  // The runner's own files and folders. It does not start if a run could see one.
  std::vector<fs::path> private_paths;

  // Looked up on this process's PATH if it has no slash.
  fs::path bubblewrap = "bwrap";

  // The most that a run may ask for. Unset fields have defaults.
  v1::Limits caps;
  // Refuse to start where only rlimits could enforce the caps.
  bool require_cgroups = false;

  bool dangerously_give_setup_a_network = false;
  // A merged `setup` that gets any of this has the network too.
  SetupAccessOptions setup_access;

  fs::path layer_cache_folder() const { return cache_folder / "layers"; }
};

// Runs test commands in sandboxes. Thread-safe.
class Executor {
 public:
  // Whether the task's `setup` is the default branch's. It is asked only if that matters.
  using IsMerged = std::function<absl::StatusOr<bool>()>;

  // Tests the sandbox first. The error of a host that cannot isolate runs says how to mend it.
  static absl::StatusOr<std::unique_ptr<Executor>> Create(ExecutorOptions options);
  virtual ~Executor() = default;

  // Whatever the project's own code does is a result. An error is always a fault of ours.
  virtual absl::StatusOr<v1::RunResult> Run(const TaskContext& context,
                                            const v1::Repository& repository,
                                            const Checkout& checkout, const v1::RunTask& task,
                                            const IsMerged& is_merged) = 0;
};

}  // namespace faultline::runner
