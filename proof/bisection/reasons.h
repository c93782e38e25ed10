// The sentences that explain a bisection's verdict. A sentence that always follows another starts
// with a space. The epicenter is the commit that introduced the bug.
#pragma once

#include <string>

#include "proof/bisection/chain_search.h"

namespace faultline::proof::bisection {

// Explains why the bad commit of an exact, confirmed boundary is the epicenter.
std::string WhyFound(const Boundary& boundary, const v1::Epicenter& epicenter);

// States the range of commits in which the failure began.
std::string Range(const Boundary& boundary);

// Explains why the search of the mainline did not end at a boundary that could be confirmed.
std::string WhyNarrowed(const ChainSearch& search, const Boundary& boundary, int max_runs);

// Explains why the commits in `boundary.at_symptom_change` are the first candidates.
std::string WhyAtTheSymptomChange(const ChainSearch& search, const Boundary& boundary);

// Explains why a commit that moved the fixed code away from `old_path` is not the epicenter.
std::string WhyNotTheMove(const Boundary& boundary, const std::string& old_path);

// Explains that the boundary is uncertain because the runs on `boundary.lost` were lost.
std::string WhyLost(const Boundary& boundary);

// Explains why the epicenter is a merge and not a commit on the merged branch.
std::string WhyTheMerge(const ChainSearch& branch, const Boundary& boundary);

std::string SymptomChangeNote(const ProbedCommit& newer, const ProbedCommit& older);

}  // namespace faultline::proof::bisection
