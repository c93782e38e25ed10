#pragma once

#include "cli/view/page.h"
#include "faultline/v1/findings.pb.h"

namespace faultline::cli {

// The searched history as a graph, newest first, and then the epicenter if it was found.
void AddBisection(Page& page, const v1::Epicenter& epicenter);

}  // namespace faultline::cli
