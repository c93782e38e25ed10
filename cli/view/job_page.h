// A job on a page.
#pragma once

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// What the job is about, its runs and findings so far, and its verdict once it has one.
Page JobPage(const v1::Job& job);

// The verdict, or else the state.
Span JobStatusLabel(const v1::Job& job);
Span VerdictLabel(v1::Verdict verdict);

int ExitCodeOf(const v1::Job& job);

}  // namespace faultline::cli
