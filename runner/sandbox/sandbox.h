// Runs untrusted commands in isolation. docs/sandbox.md has the promises and the limits.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "faultline/v1/run.pb.h"
#include "runner/sandbox/background_deleter.h"
#include "runner/sandbox/bubblewrap.h"
#include "runner/sandbox/cgroup.h"
#include "runner/sandbox/spec.h"

namespace faultline::runner {

enum class CgroupUse { kRequired, kIfAvailable, kNever };

struct SandboxOptions {
  // An absolute path for the runs' scratch folders. Several processes may share it.
  fs::path scratch_folder;
  fs::path bubblewrap = "bwrap";
  CgroupUse cgroups = CgroupUse::kIfAvailable;
};

// All that one run leaves on the host. It is cleared away soon after this object is destroyed,
// which must happen before its Sandbox is.
class Scratch {
 public:
  Scratch(Scratch&&) = default;
  Scratch& operator=(Scratch&&) = delete;
  ~Scratch();

  // Empty at first. What the run adds to it counts against its cap on disk.
  const fs::path& path() const;

  // Waits until the run's mounts are gone, after which its changes can serve as a layer.
  absl::Status AwaitUnmount();

 private:
  friend class Sandbox;
  struct Resources;

  Scratch(std::shared_ptr<Resources> resources, BackgroundDeleter& deleter);

  std::shared_ptr<Resources> resources_;
  BackgroundDeleter* deleter_;
};

// Thread-safe.
class Sandbox {
 public:
  // Sweeps what killed runners left behind, and starts one sandbox as a test. The error of a host
  // that cannot isolate runs is FailedPrecondition, and says how to mend it.
  static absl::StatusOr<std::unique_ptr<Sandbox>> Create(SandboxOptions options);

  absl::StatusOr<Scratch> NewScratch();

  // At most once for each scratch. When it returns a result, or Cancelled after a stop, no process
  // of the steps is left. Whatever the steps do is a result.
  absl::StatusOr<SandboxResult> Run(const SandboxSpec& spec, Scratch& scratch,
                                    const std::stop_token& stop = {});

  // False if bubblewrap, the kernel or the scratch folder's file system cannot do them.
  bool has_overlays() const { return overlays_; }

  v1::Enforcement enforcement() const;

 private:
  Sandbox(fs::path scratch_folder, Bubblewrap bubblewrap, std::optional<CgroupParent> cgroups);

  absl::Status TestWithOverlaysOrCopies();
  absl::Status SelfTest();

  const fs::path scratch_folder_;
  const Bubblewrap bubblewrap_;
  // These two are settled by the self-test.
  std::optional<CgroupParent> cgroups_;
  bool overlays_ = true;
  BackgroundDeleter deleter_;
};

}  // namespace faultline::runner
