// Each of these starts some attacks, which go on until the attacker stops.
#pragma once

#include "tests/bench/fleet/hostile/attacker.h"

namespace faultline::bench {

// Huge recipes jobs, large guards, and the jobs that its runner answers with nonsense.
void SubmitCostlyJobs(Attacker& attacker);

// Requests that are too large or mostly empty, uploads, and reads of its largest jobs.
void SendCostlyRequests(Attacker& attacker);

// A runner that gives malformed answers about git, passes every run, and fills every log.
void RunHostileRunner(Attacker& attacker);

// Watches, exports and floods of calls that are never read, and headers and bodies that never end.
void HoldConnections(Attacker& attacker);

}  // namespace faultline::bench
