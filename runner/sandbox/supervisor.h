// The runner's side of the protocol with the shim, the first process of every sandbox.
#pragma once

#include <stop_token>

#include "runner/sandbox/bubblewrap.h"
#include "runner/sandbox/spec.h"
#include "runner/sandbox/watchdog.h"

namespace faultline::runner {

// Supervises a sandbox until none of its commands' processes is left, and forwards their output.
// Ends them if `stop` is requested, or if the watchdog finds that they exceeded a timeout or a
// resource limit. Returns Cancelled after a stop request.
absl::StatusOr<SandboxResult> Supervise(const SandboxSpec& spec, StartedSandbox& started,
                                        Watchdog& watchdog, const std::stop_token& stop);

}  // namespace faultline::runner
