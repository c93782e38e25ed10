// A project's `setup` and `build`: each runs once, and its changes are a layer under later runs.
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

// Remembers the state in which it first found each borrowed path. Thread-safe.
class ChangeTimeCache {
 public:
  // Differs after any change at or beneath the path.
  std::string Of(const fs::path& path);

 private:
  absl::Mutex mutex_;
  std::map<fs::path, std::string> stamps_ ABSL_GUARDED_BY(mutex_);
};

// The layers of one run task, which stay in the cache for as long as this lives. Each method adds
// its layer to the site's layout, or else returns the task's result. A failure is never cached.
class LayerBuilder {
 public:
  using FailedResult = std::optional<v1::RunResult>;

  // What the runner's operator allows a `setup`.
  struct SetupPermissions {
    // Any script may use the host's network, with the proxy that the host's variables name.
    bool network;
    const Environment& host_env;
    // A merged one gets this as well, and the site's variables without the job's own.
    const SetupAccessOptions& access;
    std::function<absl::StatusOr<bool>()> is_merged;
    Environment project_env;
  };

  // `scope` is all else that the layers depend on: the repository and the toolchain.
  LayerBuilder(const Cache& cache, RunEnvironment& environment, std::string_view scope);

  // The layout's tree must still be empty.
  absl::StatusOr<FailedResult> SetUp(const v1::Setup& setup, const Checkout& checkout,
                                     const SetupPermissions& permissions);

  // The layout must hold the checkout, and all that is borrowed.
  absl::StatusOr<FailedResult> Build(const v1::Build& build, const Checkout& checkout,
                                     ChangeTimeCache& stamps);

  // Stands for the scope, the site's variables and the layers so far.
  const std::string& identity() const { return identity_; }

  // What the build did, whether for this task or an earlier one. Without a build it is empty.
  const Trace& build_trace() const { return build_trace_; }

 private:
  struct LayerSpec {
    std::string kind;
    v1::Cause cause;
    std::string script;
    absl::Duration timeout;
    // May add to the sandbox, and name the secrets that it puts there.
    std::function<absl::Status(SandboxSpec&, const fs::path& scratch, Secrets&)> prepare;
  };

  absl::StatusOr<std::string> InputsDigest(const v1::Setup& setup, const Checkout& checkout) const;
  void AddToIdentity(std::string_view fact);
  absl::StatusOr<FailedResult> Add(const LayerSpec& layer_spec);
  absl::Status Make(const LayerSpec& layer_spec, const fs::path& layer, FailedResult& obstacle);

  const Cache& cache_;
  RunEnvironment& environment_;
  // A digest of all that the next layer depends on, the layers beneath it included.
  std::string identity_;
  std::vector<Cache::Entry> held_;
  Trace build_trace_ = {.complete = true};
};

}  // namespace faultline::runner
