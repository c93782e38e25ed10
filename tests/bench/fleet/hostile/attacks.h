// Each function starts attacks that continue until the attacker stops.
#pragma once

#include "tests/bench/fleet/hostile/attacker.h"

namespace faultline::bench {

// Submits huge recipes jobs, large guards, and jobs that the runner answers with invalid results.
void SubmitCostlyJobs(Attacker& attacker);

// Sends oversized and mostly empty requests and uploads, and reads the tenant's largest jobs.
void SendCostlyRequests(Attacker& attacker);

// Runs a runner that returns malformed inspect results, passes every run, and fills every log.
void RunHostileRunner(Attacker& attacker);

// Opens watches, exports and calls without reading them, and sends incomplete HTTP requests.
void HoldConnections(Attacker& attacker);

}  // namespace faultline::bench
