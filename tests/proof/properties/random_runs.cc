#include "tests/proof/properties/random_runs.h"

#include <fmt/core.h>
#include <google/protobuf/util/message_differencer.h>
#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>
#include <utility>

namespace faultline::testing {
namespace {

constexpr int kSeeds = 1'000'000;
constexpr int kMaxReplays = 5000;
constexpr std::array kSlots = {0, 1, 1, 2, 2, 3, 8, 32};

v1::TaskResult BrokenResult(int kind) {
  switch (kind) {
    case 0:
      return {};
    case 1:
      return Parse<v1::TaskResult>("run { outcome: OUTCOME_FAILED }");
    case 2:
      return DidNotRun(v1::CAUSE_INFRASTRUCTURE);
    default:
      return Lost();
  }
}

// Replays the plan as if none of its tasks were queued.
proof::Replay ReplayFromStart(const v1::JobSpec& spec, const proof::Results& results, int slots) {
  proof::Progress progress;
  return proof::ReplayPlan(spec, results, slots, {}, progress);
}

// Records each step's task, and returns the names of the unfinished steps.
std::vector<std::string> RecordTasks(const proof::Replay& replay,
                                     std::map<std::string, v1::Task>& tasks) {
  std::vector<std::string> unfinished;
  for (const auto& [step, task] : replay.steps) {
    if (!task) continue;
    const v1::Task& known = tasks.try_emplace(step, *task).first->second;
    if (!google::protobuf::util::MessageDifferencer::Equals(known, *task)) {
      RC_FAIL(step + " names two tasks");
    }
    unfinished.push_back(step);
  }
  return unfinished;
}

}  // namespace

void CheckProperty(const std::function<void()>& property) {
  setenv("RC_PARAMS", "seed=1 max_success=150", /*replace=*/0);
  EXPECT_TRUE(rc::check([&] { property(); }));
}

int AnyBelow(int bound) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, bound));
}

int SeededNumber(int seed, std::string_view step, int bound) {
  step = step.substr(0, step.find("/again"));
  return static_cast<int>(std::hash<std::string>()(fmt::format("{} {}", seed, step)) % bound);
}

Responder WithAnyFaults(Responder responder) {
  constexpr std::array kPercents = {3, 10, 25, 50};
  return [responder = std::move(responder), seed = AnyBelow(kSeeds),
          percent = kPercents[AnyBelow(kPercents.size())]](const std::string& step,
                                                           const v1::Task& task) {
    // A retry is as likely to be lost as the first try. Inspect tasks are rarely lost, since losing
    // one ends the job.
    const int roll =
        SeededNumber(seed + static_cast<int>(step.size()), step, task.has_run() ? 100 : 1000);
    return roll < percent ? BrokenResult(SeededNumber(seed, step, 6)) : responder(step, task);
  };
}

PlanRun RunPlanInAnyOrder(const v1::JobSpec& spec, const Responder& responder) {
  std::mt19937 random(AnyBelow(kSeeds));
  PlanRun plan_run;
  std::map<std::string, v1::TaskResult> answers;
  proof::Results results;

  for (int replays = 0; replays < kMaxReplays; ++replays) {
    proof::Replay replay = ReplayFromStart(spec, results, kSlots[random() % kSlots.size()]);
    std::vector<std::string> unfinished = RecordTasks(replay, plan_run.tasks);
    if (replay.decision) {
      plan_run.state = replay.decision->state;
      plan_run.verdict = replay.decision->verdict;
      plan_run.reason = replay.decision->reason;
      plan_run.findings = std::move(replay.findings);
      return plan_run;
    }
    RC_ASSERT(!unfinished.empty());

    // A replay builds no task for a finished step, so remove a result to compare that step's task
    // too.
    if (!results.empty() && random() % 4 == 0) {
      proof::Results fewer = results;
      fewer.erase(std::next(fewer.begin(), static_cast<int>(random() % fewer.size())));
      RecordTasks(ReplayFromStart(spec, fewer, 1), plan_run.tasks);
    }

    std::ranges::shuffle(unfinished, random);
    unfinished.resize(1 + random() % unfinished.size());
    for (const std::string& step : unfinished) {
      results[step] = &(answers[step] = responder(step, plan_run.tasks.at(step)));
    }
  }
  RC_FAIL("the plan does not end");
}

std::string Summary(const PlanRun& plan_run) {
  return fmt::format("{} {}: {}\n{}", v1::JobState_Name(plan_run.state),
                     v1::Verdict_Name(plan_run.verdict), plan_run.reason,
                     plan_run.findings.DebugString());
}

}  // namespace faultline::testing
