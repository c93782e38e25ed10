// Shows a test's "strength": which mutants (small deliberate changes to the source) it caught.
#pragma once

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// Adds a mutation job's findings: a row for each mutant, and a one-line diff for each mutant that
// the test missed.
void AddStrength(Page& page, const v1::Job& job);

}  // namespace faultline::cli
