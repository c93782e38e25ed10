// A result replays its own part of a plan, however many parts there are.
#include <deque>

#include "tests/proof/support/memory.h"
#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

// Answers one step at a time, oldest first, and keeps the rest queued as the coordinator does.
class OneByOne {
 public:
  OneByOne(v1::JobSpec spec, Responder responder)
      : spec_(std::move(spec)), responder_(std::move(responder)) {
    Replay();
  }

  const proof::Replay& AnswerNext() {
    const auto [step, task] = tasks_.front();
    tasks_.pop_front();
    queued_.erase(step);
    results_[step] = &answers_.emplace_back(responder_(step, task));
    return Replay();
  }

  void ForgetProgress() { progress_ = {}; }

 private:
  const proof::Replay& Replay() {
    replay_ = proof::ReplayPlan(spec_, results_, 1, queued_, progress_);
    for (const auto& [step, number] : queued_) {
      EXPECT_THAT(replay_.awaited, ::testing::Contains(step)) << "a queued task would be dropped";
    }
    for (const auto& [step, task] : replay_.steps) {
      if (!task) continue;
      EXPECT_TRUE(queued_.emplace(step, 0).second) << step;
      tasks_.emplace_back(step, *task);
    }
    return replay_;
  }

  v1::JobSpec spec_;
  Responder responder_;
  std::deque<v1::TaskResult> answers_;
  proof::Results results_;
  proof::QueuedSteps queued_;
  proof::Progress progress_;
  std::deque<std::pair<std::string, v1::Task>> tasks_;
  proof::Replay replay_;
};

OneByOne GuardOf(int tests) {
  return {WithMemory("guard { head: 'head' }", tests),
          [tests](const std::string& /*step*/, const v1::Task& task) {
            return task.has_inspect() ? ChangeAnswer("relevant: true", tests) : Passed();
          }};
}

TEST(Parts, AResultOfAGuardReplaysItsOwnTestAndStartsOneMore) {
  for (const int tests : {200, 2000}) {
    OneByOne guard = GuardOf(tests);
    guard.AnswerNext();
    for (int run = 0; run < 20; ++run) {
      const proof::Replay& replay = guard.AnswerNext();
      EXPECT_THAT(replay.steps, SizeIs(3)) << "the change, the test that ended and the next";
      EXPECT_THAT(replay.awaited, SizeIs(proof::kMaxOpenParts));
    }
  }
}

TEST(Parts, TheLastResultGivesTheFindingsOfAllThoughProgressWasLost) {
  constexpr int kTests = 140;
  OneByOne guard = GuardOf(kTests);
  for (int answered = 0; answered < kTests; ++answered) {
    if (answered % 50 == 5) guard.ForgetProgress();
    ASSERT_FALSE(guard.AnswerNext().decision);
  }

  const proof::Replay& last = guard.AnswerNext();

  EXPECT_EQ(last.decision.value_or(proof::Conclusion()).verdict, v1::VERDICT_SAFE);
  ASSERT_THAT(last.findings.parts(), SizeIs(kTests));
  EXPECT_EQ(last.findings.parts(kTests - 1).test_id(), std::to_string(kTests));
}

TEST(Parts, LargeTasksAreBuiltAFewAtATime) {
  v1::JobSpec spec = WithMemory("guard { head: 'head' }", 10);
  (*spec.mutable_command()->mutable_env())["DATA"].assign(proof::kMaxTaskBytesPerReplay / 2, 'x');

  const PlanRun plan_run =
      RunPlanToEnd(spec, [](const std::string& /*step*/, const v1::Task& task) {
        return task.has_inspect() ? ChangeAnswer("relevant: true", 10) : Passed();
      });

  EXPECT_EQ(plan_run.verdict, v1::VERDICT_SAFE);
  EXPECT_THAT(plan_run.rounds, ::testing::Each(SizeIs(::testing::Le(2))));
}

}  // namespace
}  // namespace faultline::testing
