// Runs a project's `setup` and `build` once each, and caches their changes as overlayfs layers for
// later runs.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "faultline/v1/run.pb.h"
#include "runner/cache/cache.h"
#include "runner/execution/run_environment.h"
#include "runner/execution/setup_access.h"

namespace faultline::runner {

// Caches the latest change time of each borrowed path (an untracked path of the user's working
// copy, such as node_modules, that runs see). The time is part of a build's cache key, and is read
// only at the first request for the path. Thread-safe.
class ChangeTimeCache {
 public:
  // Returns a stamp made of the path and the latest change time at or beneath it.
  std::string Of(const fs::path& path);

 private:
  absl::Mutex mutex_;
  std::map<fs::path, std::string> stamps_ ABSL_GUARDED_BY(mutex_);
};

// Builds the layers of one run task, and keeps them in the cache while this object exists. SetUp
// and Build each run a script and add its layer to the environment's layout (the mounts of later
// sandboxes), and then return nullopt. If the script fails, they return the result with which the
// task should end. Failures are not cached.
class LayerBuilder {
 public:
  using FailedResult = std::optional<v1::RunResult>;

  // What the runner's operator allows a `setup` script to use.
  struct SetupPermissions {
    // If true, every `setup` may use the host's network and the host's proxy variables.
    bool network;
    const Environment& host_env;
    // `access` holds the operator's proxy, CA bundle and secrets. A `setup` gets them only if
    // `is_merged` returns true, which means that it is the same as the default branch's `setup`. It
    // then runs with `project_env`, the project's own variables, and without those that the job
    // sets.
    const SetupAccessOptions& access;
    std::function<absl::StatusOr<bool>()> is_merged;
    Environment project_env;
  };

  // `scope` identifies everything else that the layers depend on: the repository and the toolchain.
  LayerBuilder(const Cache& cache, RunEnvironment& environment, std::string_view scope);

  // Adds the `setup` layer. The layout must not have the checkout yet.
  absl::StatusOr<FailedResult> SetUp(const v1::Setup& setup, const Checkout& checkout,
                                     const SetupPermissions& permissions);

  // Adds the `build` layer. The layout must already have the checkout and all borrowed paths.
  absl::StatusOr<FailedResult> Build(const v1::Build& build, const Checkout& checkout,
                                     ChangeTimeCache& stamps);

  // Returns a digest of the scope, the environment's variables and the layers added so far.
  const std::string& identity() const { return identity_; }

  // Returns the build's trace (the programs and paths that it used), even if the layer came from
  // the cache. The trace is empty if there is no build.
  const Trace& build_trace() const { return build_trace_; }

 private:
  struct LayerSpec {
    std::string kind;
    v1::Cause cause;
    std::string script;
    absl::Duration timeout;
    // Adjusts the sandbox before the script runs, and registers any secrets that it passes in.
    std::function<absl::Status(SandboxSpec&, const fs::path& scratch, Secrets&)> prepare;
  };

  absl::StatusOr<std::string> InputsDigest(const v1::Setup& setup, const Checkout& checkout) const;
  void AddToIdentity(std::string_view input);
  absl::StatusOr<FailedResult> Add(const LayerSpec& layer_spec);
  absl::Status Make(const LayerSpec& layer_spec, const fs::path& layer, FailedResult& obstacle);

  const Cache& cache_;
  RunEnvironment& environment_;
  // A digest of everything that the next layer depends on, including the layers beneath it.
  std::string identity_;
  // Holding these entries keeps the cache from evicting the layers.
  std::vector<Cache::Entry> pinned_layers_;
  Trace build_trace_ = {.complete = true};
};

}  // namespace faultline::runner
