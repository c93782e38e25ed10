// Runs one attempt at a task, from its grant to its completion.
#pragma once

#include <stop_token>
#include <string>

#include "runner/daemon/coordinator_client.h"
#include "runner/daemon/worker.h"

namespace faultline::runner {

// The two levels at which an attempt can be stopped.
struct AttemptStopTokens {
  // Stops the work. A task that has not finished is returned to the coordinator.
  std::stop_token work;
  // Also stops the attempts to send the log.
  std::stop_token everything;
};

// Runs one granted task, streams its log, and returns the completion to report. A `dedicated`
// runner never declines, since no other runner can take its tasks.
v1::Completion RunAttempt(v1::Grant grant, const std::string& session_id, bool dedicated,
                          const Worker& worker, CoordinatorClient& coordinator,
                          const AttemptStopTokens& stops);

}  // namespace faultline::runner
