// Runs untrusted commands in isolation. docs/sandbox.md lists the guarantees and the limits.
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

// Whether a run's caps (its limits on memory and processes) are enforced with cgroups. The
// alternative is rlimits.
enum class CgroupUse { kRequired, kIfAvailable, kNever };

// The options of Sandbox::Create.
struct SandboxOptions {
  // The absolute path of the folder that holds the runs' scratch folders. Several processes may
  // share it.
  fs::path scratch_folder;
  fs::path bubblewrap = "bwrap";
  CgroupUse cgroups = CgroupUse::kIfAvailable;
};

// Owns one run's folder, cgroup and bubblewrap process. They are removed in the background after
// this object is destroyed. It must not outlive its Sandbox.
class Scratch {
 public:
  Scratch(Scratch&&) = default;
  Scratch& operator=(Scratch&&) = delete;
  ~Scratch();

  // Returns the scratch folder, which starts empty. What the run adds to it counts against the disk
  // cap.
  const fs::path& path() const;

  // Waits until the run's mounts are gone. The folder that received the run's writes can then be
  // used as an overlayfs layer in another sandbox.
  absl::Status AwaitUnmount();

 private:
  friend class Sandbox;
  struct Resources;

  Scratch(std::shared_ptr<Resources> resources, BackgroundDeleter& deleter);

  std::shared_ptr<Resources> resources_;
  BackgroundDeleter* deleter_;
};

// Runs each SandboxSpec in a new bubblewrap sandbox. Thread-safe.
class Sandbox {
 public:
  // Removes what killed runners left behind, and starts one sandbox as a self-test. On a host that
  // cannot isolate runs, returns FailedPrecondition with advice on how to fix the host.
  static absl::StatusOr<std::unique_ptr<Sandbox>> Create(SandboxOptions options);

  absl::StatusOr<Scratch> NewScratch();

  // Runs the spec's commands (its steps). Call it at most once for each Scratch. Any behaviour of
  // the steps gives a result, never an error. Returns Cancelled after a stop request. In both
  // cases, none of the steps' processes is left.
  absl::StatusOr<SandboxResult> Run(const SandboxSpec& spec, Scratch& scratch,
                                    const std::stop_token& stop = {});

  // Returns true if overlayfs works on this host. If it does not, the layers of a mount are copied
  // into one folder instead. Overlays need bubblewrap 0.11, Linux 5.11, and a scratch folder on a
  // file system that can be an upper layer. A container's root, which is an overlay itself, cannot
  // be one, whatever bubblewrap's version.
  bool has_overlays() const { return overlays_; }

  v1::Enforcement enforcement() const;

 private:
  Sandbox(fs::path scratch_folder, Bubblewrap bubblewrap, std::optional<CgroupParent> cgroups);

  absl::Status TestWithOverlaysOrCopies();
  absl::Status SelfTest();

  const fs::path scratch_folder_;
  const Bubblewrap bubblewrap_;
  // The self-test decides `cgroups_` and `overlays_`.
  std::optional<CgroupParent> cgroups_;
  bool overlays_ = true;
  BackgroundDeleter deleter_;
};

}  // namespace faultline::runner
