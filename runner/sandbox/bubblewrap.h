// Turning a spec into a bubblewrap process.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/process.h"
#include "runner/sandbox/cgroup.h"
#include "runner/sandbox/spec.h"

namespace faultline::runner {

// A started sandbox, with the shim as its first process.
struct StartedSandbox {
  Process bubblewrap;
  // See shim::kControlFd.
  Fd control;
  // What bubblewrap and the shim have to say when they fail.
  Fd diagnostics;
  // One for each step.
  std::vector<Fd> outputs;
  // What the scratch folder held before the sandbox could write to it.
  uint64_t initial_disk_bytes = 0;
};

// Thread-safe.
class Bubblewrap {
 public:
  static absl::StatusOr<Bubblewrap> Create(fs::path program);

  // `cgroup` may be null. Without `overlays`, layered mounts are copies.
  absl::StatusOr<StartedSandbox> Start(const SandboxSpec& spec, const fs::path& scratch,
                                       const Cgroup* cgroup, bool overlays) const;

 private:
  Bubblewrap(fs::path program, Fd shim, std::string syscall_filter);

  fs::path program_;
  Fd shim_;
  std::string syscall_filter_;
};

}  // namespace faultline::runner
