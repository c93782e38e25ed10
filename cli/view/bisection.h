#pragma once

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// The searched history as a graph, newest first, and then the epicenter if it was found.
void AddBisection(Page& page, const v1::Job& job);

}  // namespace faultline::cli
