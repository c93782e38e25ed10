// Starts a bubblewrap process for a SandboxSpec.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/process.h"
#include "runner/sandbox/cgroup.h"
#include "runner/sandbox/spec.h"

namespace faultline::runner {

// A started sandbox, with the shim (Faultline's init program) as its first process.
struct StartedSandbox {
  Process bubblewrap;
  // The runner's end of the control socket. See shim::kControlFd.
  Fd control;
  // The standard error of bubblewrap and the shim.
  Fd diagnostics;
  // The output pipe of each command.
  std::vector<Fd> outputs;
  // The scratch folder's disk usage before the sandbox started.
  uint64_t initial_disk_bytes = 0;
};

// Starts sandboxes with the embedded shim and the system call filter. Thread-safe.
class Bubblewrap {
 public:
  static absl::StatusOr<Bubblewrap> Create(fs::path program);

  // Starts a sandbox. `cgroup` may be null. A layered mount shows several folders stacked on each
  // other. It uses overlayfs if `overlays` is true, and otherwise the layers are copied into one
  // folder.
  absl::StatusOr<StartedSandbox> Start(const SandboxSpec& spec, const fs::path& scratch,
                                       const Cgroup* cgroup, bool overlays) const;

 private:
  Bubblewrap(fs::path program, Fd shim, std::string syscall_filter);

  fs::path program_;
  Fd shim_;
  std::string syscall_filter_;
};

// Returns whether an error of Bubblewrap::Start means that the program could not be executed.
bool FailedToStartBubblewrap(const absl::Status& error);

}  // namespace faultline::runner
