#pragma once

#include <string>

#include "faultline/v1/run.pb.h"
#include "runner/execution/mount_layout.h"
#include "runner/execution/script_log.h"
#include "runner/sandbox/sandbox.h"
#include "runner/task/context.h"

namespace faultline::runner {

// What the sandboxes of one run task have in common: those of its setup, its build and its test.
struct RunEnvironment {
  // Runs the steps in this layout and under these caps, and meters the time. `spec` may add mounts.
  absl::StatusOr<SandboxResult> Run(SandboxSpec spec, Scratch& scratch) const;

  // A step that runs a script at the tree's root. Its output is logged, and also goes to `log`.
  Step Script(const std::string& script, absl::Duration timeout, ScriptLog& log) const;

  // `asked`, or `otherwise` if that is unset, but no more than the runner allows.
  absl::Duration Timeout(const google::protobuf::Duration& asked, absl::Duration otherwise) const;

  const TaskContext& context;
  Sandbox& sandbox;
  MountLayout layout;
  // The toolchain's variables, then the project's, then the job's.
  Environment env;
  Caps caps;
  absl::Duration max_timeout;
};

}  // namespace faultline::runner
