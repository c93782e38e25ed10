// A bisection's findings in words. Sentences that only ever follow others start with a space.
#pragma once

#include <string>

#include "proof/bisection/chain_search.h"

namespace faultline::proof::bisection {

// Why the bad side of an exact, confirmed boundary is the epicenter.
std::string WhyFound(const Boundary& boundary, const v1::Epicenter& epicenter);

// Between which commits the failure began.
std::string Range(const Boundary& boundary);

// Why a walk of the mainline did not end at a boundary that could be confirmed.
std::string WhyNarrowed(const ChainSearch& walk, const Boundary& boundary, int max_runs);

// Why the commits of `boundary.at_symptom_change` are the first candidates.
std::string WhyAtTheSymptomChange(const ChainSearch& walk, const Boundary& boundary);

// Why a commit that moved the fixed code away from `old_path` is not the epicenter.
std::string WhyNotTheMove(const Boundary& boundary, const std::string& old_path);

// Why a boundary is not to be trusted while `boundary.lost` is unknown.
std::string WhyLost(const Boundary& boundary);

// Why a merge is the epicenter, and none of the commits on the branch that was walked.
std::string WhyTheMerge(const ChainSearch& branch, const Boundary& boundary);

std::string SymptomChangeNote(const ProbedCommit& newer, const ProbedCommit& older);

}  // namespace faultline::proof::bisection
