#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "proof/bisection/first_parent_chain.h"
#include "proof/bisection/prober.h"
#include "proof/bisection/search_order.h"

namespace faultline::proof::bisection {

struct ProbedCommit {
  const v1::Commit* commit;
  ProbeResult result;
};

// Where a walk left the start of the failures.
struct Boundary {
  // The oldest bad commit. Nothing if the line has none.
  std::optional<ProbedCommit> bad;
  // The good or absent commit before it, if one was found.
  std::optional<ProbedCommit> clean;
  // The commits in between, newest first. With no clean one, as far back as the walk went.
  std::vector<const v1::Commit*> between;
  // Nothing lies between, and there is a clean commit or `bad` is the root.
  bool exact = false;
  // A commit whose runs were lost. With them, the search might have ended elsewhere.
  std::optional<ProbedCommit> lost;
  // The commits where the failure might begin if lost ones newer than `bad` are good. Newest first.
  std::vector<const v1::Commit*> hidden_by_losses;
  // Where untestable commits lie between the oldest commit with today's symptom and one with
  // another: those, newest first, and then that oldest commit.
  std::vector<const v1::Commit*> at_symptom_change;

  bool never_passed() const { return !clean || clean->result.state != v1::Probe::STATE_GOOD; }
};

// One search, carried out on one line of commits.
class ChainSearch {
 public:
  // What may stand before the first bad commit.
  enum class Accept { kGoodOrAbsent, kGoodOnly };

  ChainSearch(Prober& prober, FirstParentChain chain, Accept accept)
      : prober_(prober), chain_(std::move(chain)), accept_(accept) {}

  // Follows the search until it is done or the runs are used up. False while waiting, and only then
  // does it ask for runs that the search may never need.
  [[nodiscard]] bool Advance();

  const FirstParentChain& chain() const { return chain_; }
  bool out_of_runs() const { return out_of_runs_; }
  Boundary boundary() const;

  // The oldest commit with today's symptom, and an older one with another.
  std::optional<std::pair<ProbedCommit, ProbedCommit>> SymptomChange() const;

  // The probes of the search itself, newest first.
  std::vector<v1::Probe> Probes() const;

 private:
  bool IsExact(const Bounds& bounds) const;
  Mark MarkOf(const ProbeResult& result) const;
  ProbedCommit At(int distance) const;
  // There must be an older bad commit.
  int NextBadAfter(int distance) const;
  void RunSpeculatively();

  Prober& prober_;
  FirstParentChain chain_;
  Accept accept_;
  SearchOrder search_;
  std::map<int, ProbeResult> results_;
  std::optional<int> awaited_;
  bool out_of_runs_ = false;
};

}  // namespace faultline::proof::bisection
