// The part of a job's page between its heading and its verdict. Each kind of job draws its own, for
// open jobs too.
#pragma once

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// Hands over to the drawing for the job's kind.
void AddBody(Page& page, const v1::Job& job);

}  // namespace faultline::cli
