#pragma once

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// The base and the risk of a guard or a gate, as far as they are known.
void AddChange(Page& page, const v1::Job& job);

// The memory tests of a guard or a health check, those that call for action first.
void AddMemoryTests(Page& page, const v1::Job& job);

}  // namespace faultline::cli
