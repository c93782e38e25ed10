#include "coordinator/memory/new_proofs.h"

#include "common/rules_version.h"
#include "coordinator/memory/internal_jobs.h"
#include "coordinator/memory/records.h"
#include "coordinator/memory/submission.h"
#include "tests/coordinator/memory/memory_rig.h"

namespace faultline::testing {
namespace {

// Test 1 is stored as rules version 1 stored a test whose only evidence was an exit code.
class NewProofs : public MemoryRig {
 protected:
  NewProofs() {
    v1::MemoryTest test = Test(Remember());
    EXPECT_EQ(test.test().rules_version(), kRulesVersion);
    test.mutable_test()->clear_rules_version();
    test.mutable_test()->mutable_failures(0)->Clear();
    rig_.Step({[&test](Batch& batch) {
      coordinator::Save(batch, kDefaultTenant, test);
      return absl::OkStatus();
    }});
  }

  void Upgrade() {
    rig_.Restart();
    rig_.Step({});
    Work();
  }

  void MakeUnproven() {
    before_fix_ = DidNotRun(v1::CAUSE_NO_EVIDENCE);
    Upgrade();
    ASSERT_EQ(Test("1").guarding(), v1::GUARDING_UNPROVEN);
    before_fix_ = Failed();
  }

  void ExpectRestored() {
    const v1::MemoryTest test = Test("1");
    EXPECT_EQ(test.guarding(), v1::GUARDING_STILL_GUARDING);
    EXPECT_EQ(test.test().command().fails_by(), v1::FAILS_BY_EXIT_CODE);
    EXPECT_THAT(Incident("1").test_ids(), ElementsAre("1"));
    EXPECT_THAT(Events("test.restored"), SizeIs(1));
    EXPECT_EQ(GuardARecurrence().verdict(), v1::VERDICT_RECUR);
  }

  v1::Job GuardARecurrence() {
    on_change_ = Failed();
    return Run(fmt::format("guard {{ head: '{}' }}", CommitId('b')));
  }
};

TEST_F(NewProofs, ATestThatStillCountsTakesItsNewProof) {
  Upgrade();
  const v1::MemoryTest test = Test("1");
  EXPECT_EQ(test.test().rules_version(), kRulesVersion);
  EXPECT_EQ(test.test().failures(0).case_id(), "test");
  EXPECT_EQ(test.proof().job_id(), "2");
  EXPECT_THAT(Incident("1").test_ids(), ElementsAre("1"));

  Upgrade();
  EXPECT_EQ(Test("1").new_proof_job_id(), "2");
}

TEST_F(NewProofs, ARestartStartsNoSecondProofBesideAnOpenOne) {
  for (int restarts = 0; restarts < 2; ++restarts) {
    rig_.Restart();
    rig_.Step({});
    EXPECT_EQ(Test("1").new_proof_job_id(), "2");
  }
}

TEST_F(NewProofs, AnUnprovenTestIsListedAndJudgesNothing) {
  MakeUnproven();
  EXPECT_THAT(Events("test.weakened").at(0).text(), HasSubstr("--fails-by exit-code"));
  const v1::Job guard = GuardARecurrence();
  EXPECT_EQ(guard.verdict(), v1::VERDICT_SKIPPED);
  EXPECT_EQ(guard.parts(0).verdict(), v1::VERDICT_UNPROVEN);
  EXPECT_THAT(guard.runs(), IsEmpty());
  EXPECT_THAT(Must(Call(coordinator::ExamineTest, "id: '1'")).skipped(), HasSubstr("unproven"));
}

TEST_F(NewProofs, AFaultOfTheInfrastructureMarksNothingAndIsTriedAgain) {
  before_fix_ = Lost();
  Upgrade();
  EXPECT_TRUE(coordinator::AwaitsNewProof(Test("1")));
  EXPECT_EQ(Test("1").guarding(), v1::GUARDING_STILL_GUARDING);

  before_fix_ = Failed();
  rig_.Pass(absl::Hours(23));
  EXPECT_EQ(Test("1").new_proof_job_id(), "2");
  rig_.Pass(absl::Hours(2));
  Work();
  EXPECT_EQ(Test("1").proof().job_id(), "3");
}

TEST_F(NewProofs, ADeclarationRestoresAnUnprovenTest) {
  MakeUnproven();
  Examine("1", "kind: KIND_PROOF fails_by: FAILS_BY_EXIT_CODE");
  ExpectRestored();
}

TEST_F(NewProofs, ProvingItsFixAgainRestoresItAndAddsNoSecondTest) {
  MakeUnproven();
  auto request = Parse<v1::CreateJobRequest>(fmt::format(
      "spec {{ repository {{ {} }} command {{ argv: 'pytest' fails_by: FAILS_BY_EXIT_CODE }} "
      "admission {{}} time_travel {{ fix {{ revision: '{}' }} }} }}",
      Shop("url"), CommitId('1')));
  Must(Call(coordinator::SubmitJob, request.DebugString()));
  Work();
  ExpectRestored();
}

TEST_F(NewProofs, OnlyAProofTakesADeclaration) {
  EXPECT_TRUE(IsBadInput(
      Call(coordinator::ExamineTest, "id: '1' fails_by: FAILS_BY_CRASH").status(), "only a proof"));
}

}  // namespace
}  // namespace faultline::testing
