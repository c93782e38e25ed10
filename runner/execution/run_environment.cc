#include "runner/execution/run_environment.h"

#include <algorithm>

#include "common/clock.h"
#include "runner/ecosystems/hosts.h"

namespace faultline::runner {

absl::StatusOr<SandboxResult> RunEnvironment::Run(SandboxSpec spec, Scratch& scratch) const {
  ASSIGN_OR_RETURN(const std::vector<Mount> mounts, layout.Mounts(scratch.path()));
  spec.mounts.insert(spec.mounts.end(), mounts.begin(), mounts.end());
  spec.caps = caps;
  if (!spec.dangerously_share_the_network) {
    // These variables make package managers report what is missing instead of retrying.
    const Environment offline = AllVariables(&HostConventions::offline_variables);
    for (Step& step : spec.steps) step.env.insert(offline.begin(), offline.end());
  }

  const absl::Time start = SteadyNow();
  absl::StatusOr<SandboxResult> result = sandbox.Run(spec, scratch, context.stop);
  context.meter(SteadyNow() - start);
  return result;
}

Step RunEnvironment::ScriptStep(const std::string& script, absl::Duration timeout,
                                ScriptLog& log) const {
  return {.argv = {"/bin/sh", "-c", script},
          .env = env,
          .directory = layout.tree_inside(),
          .timeout = timeout,
          .extend_if_starved = true,
          .output = [this, &log](std::string_view output) {
            context.log(output);
            log.Add(output);
          }};
}

absl::Duration RunEnvironment::Timeout(const google::protobuf::Duration& asked,
                                       absl::Duration otherwise) const {
  const absl::Duration timeout = FromProto(asked);
  return std::min(timeout > absl::ZeroDuration() ? timeout : otherwise, max_timeout);
}

}  // namespace faultline::runner
