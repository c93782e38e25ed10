#include "proof/job_kinds.h"

#include <algorithm>
#include <string>

#include "proof/spec_validation.h"
#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

TEST(JobKinds, EveryKindInTheSchemaHasOneCompleteRow) {
  const auto& kinds = *v1::JobSpec::descriptor()->FindOneofByName("kind");
  EXPECT_EQ(std::ssize(proof::kJobKinds), kinds.field_count());

  for (int index = 0; index < kinds.field_count(); ++index) {
    v1::JobSpec spec;
    v1::JobSpec::GetReflection()->MutableMessage(&spec, kinds.field(index));
    const proof::JobKind& kind = proof::JobKindOf(spec);

    std::string name = kinds.field(index)->name();
    std::ranges::replace(name, '_', ' ');
    EXPECT_EQ(kind.name, name);
    EXPECT_EQ(kind.fix != nullptr, kind.memory_update == proof::MemoryUpdate::kAdmitProofs) << name;
  }
}

TEST(JobKinds, ASpecWithoutAKindIsInvalidAndItsPlanRefusesIt) {
  EXPECT_TRUE(IsBadInput(proof::ValidateSpec({}), "no kind of job"));
  EXPECT_EQ(RunPlanToEnd({}, AnswersByStep({})).state, v1::JOB_STATE_REFUSED);
}

TEST(JobKinds, EachKindValidatesItsOwnFields) {
  for (const char* spec :
       {R"(time_travel { fix { revision: '\0' } })", R"(bisection { good: '\0' })",
        R"(reproof { on: '\0' })", R"(mutation { fix { before: '\0' } })",
        R"(recipes { recipes { label: '\0' } })", R"(fault { on: '\0' })",
        R"(guard { head: '\0' })", R"(gate { base: '\0' })", R"(health { trigger: '\0' })",
        R"(draft { focus: '\0' })", R"(backfill { on: '\0' })"}) {
    EXPECT_TRUE(IsBadInput(proof::ValidateSpec(Parse<v1::JobSpec>(spec)), "NUL")) << spec;
  }
}

proof::Decision PlanThatReadsOutOfRange(proof::Planner& planner) {
  planner.Run("first", v1::RunTask());
  return proof::Conclusion::Of(v1::VERDICT_PROVEN, planner.awaited().at(1));
}

TEST(RunPlan, APlanThatThrowsAbortsItsJobAndQueuesNothing) {
  const v1::JobSpec spec;
  const proof::Results results;
  const proof::QueuedSteps queued;
  proof::Planner planner(spec, results, /*slots=*/1, &queued, /*progress=*/nullptr);

  const proof::Replay replay = proof::RunPlan(planner, PlanThatReadsOutOfRange);
  ASSERT_TRUE(replay.decision.has_value());
  EXPECT_EQ(replay.decision->state, v1::JOB_STATE_ABORTED);
  EXPECT_EQ(replay.decision->verdict, v1::VERDICT_UNSPECIFIED);
  EXPECT_THAT(replay.decision->reason, HasSubstr("a bug in Faultline"));
  EXPECT_TRUE(replay.steps.empty());
}

}  // namespace
}  // namespace faultline::testing
