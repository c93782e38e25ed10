// Properties of a bisection on any history.
#include <rapidcheck.h>

#include <algorithm>

#include "common/text.h"
#include "tests/proof/properties/random_runs.h"
#include "tests/proof/support/history.h"

namespace faultline::testing {
namespace {

// Returns up to `max_ranges` ranges of commits, each with one outcome.
std::string AnyLetters(std::string_view letters, int max_ranges) {
  std::string text;
  for (int stretches = 1 + AnyBelow(max_ranges); stretches > 0; --stretches) {
    const int length = 1 + AnyBelow(AnyBelow(3) == 2 ? 20 : 3);
    text.append(length, letters[AnyBelow(static_cast<int>(letters.size()))]);
  }
  return text;
}

// Adds a chain of commits with random outcomes. Some ranges start with the merge of another such
// chain.
std::string AddAnyLine(History& history, const std::string& name, std::string tip, int depth) {
  constexpr std::string_view kLetters = "bbbbgggoauGBA";
  for (int part = AnyBelow(3); part >= 0; --part) {
    const std::string prefix = name + std::to_string(part);
    const std::string fork = tip;
    tip = history.Extend(fmt::format("{}c", prefix), tip, AnyLetters(kLetters, 3));
    if (depth > 0 && AnyBelow(2) == 1) {
      const std::string branch = AddAnyLine(history, prefix, fork, depth - 1);
      tip = history.Add(fmt::format("{}m", prefix), {tip, branch}, 'b').id();
    }
  }
  return tip;
}

History AnyHistory() {
  History history;
  history.Extend("tip", AddAnyLine(history, "m", "", 2), AnyLetters("b", 1));
  return history;
}

v1::JobSpec AnySpec() {
  v1::JobSpec spec = BisectionSpec();
  if (AnyBelow(4) == 3) spec.mutable_bisection()->set_max_runs(1 + AnyBelow(30));
  if (AnyBelow(4) == 3) spec.mutable_bisection()->set_good("m0c0");
  return spec;
}

// Answers as the history does, except that some runs have a random outcome.
Responder AnyFlakiness(const History& history) {
  return [&history, seed = AnyBelow(1000), percent = AnyBelow(2) * 5](const std::string& step,
                                                                      const v1::Task& task) {
    if (!task.has_run() || SeededNumber(seed, step, 100) >= percent) return history(step, task);
    return History::Outcome("gbou"[SeededNumber(seed + 1, step, 4)]);
  };
}

bool Is(const History& history, const std::string& commit, std::string_view letters) {
  return letters.find(history.letter(commit)) != std::string_view::npos;
}

TEST(AnyBisection, DoesNotDependOnSlotsOrOrder) {
  CheckProperty([] {
    const History history = AnyHistory();
    const v1::JobSpec spec = AnySpec();
    Responder responder = AnyFlakiness(history);
    if (AnyBelow(3) == 2) responder = WithAnyFaults(responder);
    RC_ASSERT(Summary(RunPlanInAnyOrder(spec, responder)) ==
              Summary(RunPlanToEnd(spec, responder)));
  });
}

TEST(AnyBisection, BlamesOnlyABadCommitThatFollowsAGoodOrAbsentOne) {
  CheckProperty([] {
    const History history = AnyHistory();
    const PlanRun plan_run = RunPlanToEnd(AnySpec(), history);
    RC_PRE(plan_run.verdict == v1::VERDICT_FOUND);

    const v1::Epicenter& epicenter = plan_run.findings.epicenter();
    const v1::Commit& culprit = history.commit(epicenter.commit());
    RC_ASSERT(Is(history, culprit.id(), "bBo"));
    if (culprit.parents().empty()) {
      RC_ASSERT(epicenter.never_passed());
    } else {
      RC_ASSERT(Is(history, culprit.parents(0), epicenter.never_passed() ? "aA" : "gG"));
    }
  });
}

TEST(AnyBisection, BlamesUnderFaultsOnlyWhatItBlamesWithout) {
  CheckProperty([] {
    const History history = AnyHistory();
    const v1::JobSpec spec = AnySpec();
    const Responder responder = AnyFlakiness(history);
    const PlanRun with_faults = RunPlanToEnd(spec, WithAnyFaults(responder));
    RC_PRE(with_faults.verdict == v1::VERDICT_FOUND);
    RC_ASSERT(Summary(with_faults) == Summary(RunPlanToEnd(spec, responder)));
  });
}

TEST(AnyBisection, NeverRulesOutTheOnlyRegression) {
  CheckProperty([] {
    const std::string before = "g" + AnyLetters("ggGu", 4);
    const std::string letters = before + AnyLetters("bbBou", 4) + "b";
    const History history(letters);
    const std::string culprit = "m" + std::to_string(before.size());

    const bool faults = AnyBelow(2) == 1;
    const PlanRun plan_run =
        RunPlanToEnd(BisectionSpec(), faults ? WithAnyFaults(history) : history);
    const v1::Epicenter& epicenter = plan_run.findings.epicenter();
    // Untestable commits between two symptoms may hide a second regression.
    const bool may_hide_another = Contains(letters, "ou");
    if (!faults && !may_hide_another && !Contains(letters.substr(before.size() - 1, 2), "u")) {
      RC_ASSERT(plan_run.verdict == v1::VERDICT_FOUND);
    }
    if (plan_run.verdict == v1::VERDICT_FOUND) RC_ASSERT(epicenter.commit() == culprit);
    if (plan_run.verdict != v1::VERDICT_NARROWED) return;

    if (!epicenter.at_or_before().empty()) {
      RC_ASSERT(std::stoul(epicenter.at_or_before().substr(1)) >= before.size());
    } else {
      RC_ASSERT(std::ranges::count(epicenter.candidates(), culprit) == 1);
    }
  });
}

}  // namespace
}  // namespace faultline::testing
