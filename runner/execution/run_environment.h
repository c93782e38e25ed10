// The sandbox settings of one run task.
#pragma once

#include <string>

#include "faultline/v1/run.pb.h"
#include "runner/execution/mount_layout.h"
#include "runner/execution/script_log.h"
#include "runner/sandbox/sandbox.h"
#include "runner/task/context.h"

namespace faultline::runner {

// The state that the setup, build and test sandboxes of one run task share.
struct RunEnvironment {
  // Runs `spec` with the mounts of `layout` and the resource limits of `caps`, and reports the time
  // used to `context.meter`. `spec` may have mounts of its own.
  absl::StatusOr<SandboxResult> Run(SandboxSpec spec, Scratch& scratch) const;

  // Returns a sandbox command that runs a shell script at the tree's root. Its output goes to the
  // attempt's log and to `log`.
  Step ScriptStep(const std::string& script, absl::Duration timeout, ScriptLog& log) const;

  // Returns `asked`, or `otherwise` if `asked` is unset, limited to `max_timeout`.
  absl::Duration Timeout(const google::protobuf::Duration& asked, absl::Duration otherwise) const;

  const TaskContext& context;
  Sandbox& sandbox;
  MountLayout layout;
  // The toolchain's variables, overridden by the project's and then by the job's.
  Environment env;
  Caps caps;
  absl::Duration max_timeout;
};

}  // namespace faultline::runner
