#pragma once

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// Each draft with what became of it, and the runs of the latest.
void AddDrafts(Page& page, const v1::Job& job);

}  // namespace faultline::cli
