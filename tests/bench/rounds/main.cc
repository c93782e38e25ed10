// Counts the rounds of runs that the real bisection plan takes on 32 simulated slots, for every
// position of the culprit among 1,000 commits.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/proof/support/history.h"

namespace faultline::testing {
namespace {

constexpr int kCommits = 1000;
constexpr int kSlots = 32;

int Measure() {
  std::vector<int> rounds;
  for (int culprit = 1; culprit < kCommits; ++culprit) {
    const History history(std::string(culprit, 'g') + std::string(kCommits - culprit, 'b'));
    const PlanRun plan_run = RunPlanToEnd(BisectionSpec(), history, kSlots);
    if (plan_run.findings.epicenter().commit() != fmt::format("m{}", culprit)) {
      fmt::print(stderr, "commit {} was not found: {}\n", culprit, plan_run.reason);
      return 1;
    }
    rounds.push_back(RoundsOfRuns(plan_run));
  }
  fmt::print("{{\"rounds\": [{}]}}\n", fmt::join(rounds, ", "));
  return 0;
}

}  // namespace
}  // namespace faultline::testing

int main() {
  return faultline::testing::Measure();
}
