#pragma once

#include <stop_token>
#include <string>

#include "runner/daemon/coordinator_client.h"
#include "runner/daemon/worker.h"

namespace faultline::runner {

struct AttemptStopTokens {
  // Ends the work. Unless it had finished by then, the task is handed back.
  std::stop_token work;
  // Gives up on sending the log too.
  std::stop_token everything;
};

// Works on one grant, streams its log, and returns what to tell the coordinator. A `dedicated`
// runner declines nothing, as no other can take its tasks.
v1::Completion RunAttempt(v1::Grant grant, const std::string& session_id, bool dedicated,
                          const Worker& worker, CoordinatorClient& coordinator,
                          const AttemptStopTokens& stops);

}  // namespace faultline::runner
