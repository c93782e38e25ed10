// Runs one attempt at a task, from the coordinator's grant of its lease to the report of how it
// ended.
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
  // Stops sending the log too.
  std::stop_token everything;
};

// Runs one granted task, streams its log, and returns the completion to report. `session_id`
// identifies this runner process. A `dedicated` runner is the only one that can take its tasks, so
// it never declines one (hands it back for another runner).
v1::Completion RunAttempt(v1::Grant grant, const std::string& session_id, bool dedicated,
                          const Worker& worker, CoordinatorClient& coordinator,
                          const AttemptStopTokens& stops);

}  // namespace faultline::runner
