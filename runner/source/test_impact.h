// Works out how a proposed change affects each remembered test (a stored, proven regression test).
#pragma once

#include "faultline/v1/change.pb.h"
#include "runner/source/merged_change.h"
#include "runner/source/rename_tracker.h"

namespace faultline::runner {

// Adds warnings to `change`, and one element of `impacts` for each test of the question.
// ClassifyChanges must have been called on `merged_change`, and the current files of
// `rename_tracker` must be those of the change's base.
absl::Status AddTestImpacts(SourceRepository& source, const v1::DescribeChange& question,
                            const MergedChange& merged_change, RenameTracker& rename_tracker,
                            v1::Change& change);

}  // namespace faultline::runner
