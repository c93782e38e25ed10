// Shows a backfill (a search for past fixes that came with tests) and its follow-ups, the jobs that
// prove each fix's tests.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// The result for one fix. The pointers refer to the jobs that were passed to ResultsOf.
struct BackfillResult {
  const v1::Commit* fix = nullptr;
  // The job that proves the fix's tests, or null if none was started.
  const v1::Job* proof = nullptr;
  // True if the test memory (the stored regression tests) has a test for the fix, from this proof
  // or an earlier one.
  bool in_memory = false;
  std::size_t new_tests = 0;
};

// Returns a result for each fix that the backfill found. `guarded_fixes` holds the commit ids of
// the fixes that already have a stored test. It decides `in_memory` for a fix that has no
// follow-up.
std::vector<BackfillResult> ResultsOf(const v1::Job& backfill,
                                      const std::vector<v1::Job>& follow_ups,
                                      const std::set<std::string>& guarded_fixes);

// Adds a table of the fixes that the job found.
void AddFixes(Page& page, const v1::Job& backfill);

// Returns one line for a follow-up that has ended. `left` is the number that have not ended yet.
Page FollowUpLine(const v1::Job& job, std::size_t left);

// Returns the table of results and their totals, for when all follow-ups have ended.
Page BackfillPage(const v1::Job& backfill, const std::vector<BackfillResult>& results,
                  absl::Duration took);

}  // namespace faultline::cli
