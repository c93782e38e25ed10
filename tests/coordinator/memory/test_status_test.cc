// What verdicts do to memory tests.

#include "coordinator/memory/internal_jobs.h"
#include "coordinator/memory/tests.h"
#include "tests/coordinator/memory/memory_rig.h"

namespace faultline::testing {
namespace {

class TestStatus : public MemoryRig {
 protected:
  TestStatus() { Remember(); }
};

TEST_F(TestStatus, OnlyAChangeToWeakOrDriftedIsAnnounced) {
  Examine("1");
  EXPECT_THAT(Events("test.weakened"), IsEmpty());

  undone_ = Passed();
  Examine("1");
  Examine("1");
  EXPECT_EQ(Test("1").guarding(), v1::GUARDING_WEAK);
  EXPECT_THAT(Events("test.weakened"), SizeIs(1));

  undo_ = "conflicts: 'pricing.py'";
  Examine("1");
  EXPECT_EQ(Test("1").guarding(), v1::GUARDING_DRIFTED);
  EXPECT_THAT(Events("test.weakened"), SizeIs(2));

  undo_ = "changed_files: 'pricing.py'";
  undone_ = Failed();
  Examine("1");
  EXPECT_THAT(Events("test.restored"), SizeIs(1));
}

TEST_F(TestStatus, NoiseChangesNoStatus) {
  undone_ = Passed();
  const v1::Job weak = Examine("1");
  for (const v1::TaskResult& noise : {Lost(), DidNotRun(v1::CAUSE_TIMEOUT)}) {
    undone_ = noise;
    EXPECT_EQ(Examine("1").verdict(), v1::VERDICT_INCONCLUSIVE);
  }
  on_main_ = Failed();
  EXPECT_EQ(Examine("1").verdict(), v1::VERDICT_SKIPPED);

  EXPECT_EQ(Test("1").guarding(), v1::GUARDING_WEAK);
  EXPECT_EQ(Test("1").reproof().job_id(), weak.id());
}

TEST_F(TestStatus, AUsersOwnReproofChangesNothing) {
  undone_ = Passed();
  EXPECT_EQ(Run("reproof { fix { revision: '1' } }").verdict(), v1::VERDICT_WEAK);
  EXPECT_EQ(Test("1").guarding(), v1::GUARDING_STILL_GUARDING);
}

TEST_F(TestStatus, StrengthUnder60PercentIsCalledOutWithItsFirstMiss) {
  mutated_ = Passed();
  Examine("1", "kind: KIND_MUTATION");
  EXPECT_EQ(Test("1").strength().first_miss().line(), 2);
  EXPECT_THAT(Events("test.loose"), SizeIs(1));

  mutated_ = Lost();
  Examine("1", "kind: KIND_MUTATION");
  EXPECT_EQ(Test("1").mutation().verdict(), v1::VERDICT_LOOSE);
}

TEST_F(TestStatus, AQuarantineNeedsAReasonAndSkipsReproofs) {
  EXPECT_TRUE(
      IsBadInput(Call(coordinator::QuarantineTest, "id: '1' reason: ' '").status(), "reason"));
  Must(Call(coordinator::QuarantineTest, "id: '1' reason: 'Needs the tax service'"));
  EXPECT_THAT(Must(Read(coordinator::ListTests, "guarding: GUARDING_STILL_GUARDING")).tests(),
              IsEmpty());
  EXPECT_EQ(Test("1").quarantine().author(), "default/tester");
  EXPECT_THAT(Must(Call(coordinator::ExamineTest, "id: '1'")).skipped(), HasSubstr("quarantined"));

  Must(Call(coordinator::ReleaseTest, "id: '1'"));
  EXPECT_EQ(Examine("1").verdict(), v1::VERDICT_STILL_GUARDING);
}

}  // namespace
}  // namespace faultline::testing
