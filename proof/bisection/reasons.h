// The sentences that explain a bisection's verdict. A sentence that always follows another starts
// with a space. The epicenter is the commit that introduced the bug. A boundary is the oldest
// commit found to be `bad` (the test fails there), and the `clean` commit before it, on which the
// test passes or lacks something that it needs. A boundary is exact if the two are adjacent, and
// confirmed if repeated runs on both agree.
#pragma once

#include <string>

#include "proof/bisection/chain_search.h"

namespace faultline::proof::bisection {

// Explains why the bad commit of an exact, confirmed boundary is the epicenter.
std::string WhyFound(const Boundary& boundary, const v1::Epicenter& epicenter);

// States the range of commits in which the failure began.
std::string Range(const Boundary& boundary);

// Explains why the search of the mainline (the first-parent history) did not end at a boundary that
// could be confirmed.
std::string WhyNarrowed(const ChainSearch& search, const Boundary& boundary, int max_runs);

// Explains that the bug most likely began in `boundary.at_symptom_change`: the commits among which
// the test starts to fail as it does just before the fix. Older commits fail in another way.
std::string WhyAtTheSymptomChange(const ChainSearch& search, const Boundary& boundary);

// Explains that the first bad commit need not be the epicenter, because it moved the buggy code
// from `old_path`, where the test cannot reach it.
std::string WhyNotTheMove(const Boundary& boundary, const std::string& old_path);

// Explains that the boundary is uncertain because the runs on `boundary.lost` gave no result, owing
// to infrastructure errors.
std::string WhyLost(const Boundary& boundary);

// Explains why the epicenter is a merge and not a commit on the merged branch.
std::string WhyTheMerge(const ChainSearch& branch, const Boundary& boundary);

std::string SymptomChangeNote(const ProbedCommit& newer, const ProbedCommit& older);

}  // namespace faultline::proof::bisection
