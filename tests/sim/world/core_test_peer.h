#pragma once

#include "coordinator/core/core.h"

namespace faultline::coordinator {

// Gives the simulation access to the private parts of a core.
struct CoreTestPeer {
  explicit CoreTestPeer(Core& core)
      : options(core.options_), jobs(core.jobs_), tasks(core.tasks_), fleet(core.fleet_) {}

  const CoreOptions& options;
  Jobs& jobs;
  Tasks& tasks;
  Fleet& fleet;
};

}  // namespace faultline::coordinator
