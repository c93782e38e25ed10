// Shows a job's runs.
#pragma once

#include <string_view>

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// Returns "passed", "failed" or "did not run", or the state of an unfinished run.
Span OutcomeOf(const v1::Run& run);

// Returns how the run failed, why it did not run, or the number of cases that passed.
std::string NoteOn(const v1::Run& run);

// Adds a table of the job's runs, and the details of the first failure.
void AddRuns(Page& page, const v1::Job& job);

}  // namespace faultline::cli
