#pragma once

#include <stop_token>

#include "runner/sandbox/bubblewrap.h"
#include "runner/sandbox/spec.h"
#include "runner/sandbox/watchdog.h"

namespace faultline::runner {

// Follows a sandbox until none of its steps' processes is left: passes on their output, and ends
// them when the watchdog or `stop` says so. Cancelled after a stop.
absl::StatusOr<SandboxResult> Supervise(const SandboxSpec& spec, StartedSandbox& started,
                                        Watchdog& watchdog, const std::stop_token& stop);

}  // namespace faultline::runner
