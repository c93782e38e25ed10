// Shows a bisection's findings.
#pragma once

#include "cli/view/page.h"
#include "faultline/v1/findings.pb.h"

namespace faultline::cli {

// Adds the searched history as a graph, newest first, and then the epicenter (the commit that
// introduced the bug) if it was found.
void AddBisection(Page& page, const v1::Epicenter& epicenter);

}  // namespace faultline::cli
