// How a proposed change bears on remembered tests.
#pragma once

#include "faultline/v1/change.pb.h"
#include "runner/source/merged_change.h"
#include "runner/source/rename_tracker.h"

namespace faultline::runner {

// Adds a bearing for each test of the question, and warnings. The proposal's changes must be
// sorted, and the whereabouts be those in its base.
absl::Status AddTestImpacts(SourceRepository& source, const v1::DescribeChange& question,
                            const MergedChange& merged_change, RenameTracker& rename_tracker,
                            v1::Change& change);

}  // namespace faultline::runner
