// Shows guards and health checks.
#pragma once

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

void AddRisk(Page& page, v1::Risk risk);

// Adds the memory tests of a guard or a health check, with failures first.
void AddMemoryTests(Page& page, const v1::Job& job);

}  // namespace faultline::cli
