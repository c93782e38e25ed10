// How a proposed change bears on remembered tests.
#pragma once

#include "faultline/v1/change.pb.h"
#include "runner/source/proposal.h"
#include "runner/source/whereabouts.h"

namespace faultline::runner {

// Adds a bearing for each test of the question, and warnings. The proposal's changes must be
// sorted, and the whereabouts be those in its base.
absl::Status AddBearings(Source& source, const v1::DescribeChange& question,
                         const Proposal& proposal, Whereabouts& whereabouts, v1::Change& change);

}  // namespace faultline::runner
