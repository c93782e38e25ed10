#include "common/symptoms.h"
#include "tests/proof/support/play.h"

namespace faultline::testing {
namespace {

v1::JobSpec TimeTravelSpec() {
  return Parse<v1::JobSpec>(R"(command { argv: "pytest" } time_travel { fix { revision: "v2" } })");
}

// A proof that succeeds, but for the given answers.
Played Prove(std::map<std::string, v1::TaskResult> answers,
             const v1::JobSpec& spec = TimeTravelSpec()) {
  answers.insert({{"resolve/fix", TheFix()}, {"before/*", Failed()}, {"fix/*", Passed()}});
  return Play(spec, Script(std::move(answers)));
}

void ExpectUnproven(const Played& played, const std::string& naming) {
  EXPECT_EQ(played.verdict, v1::VERDICT_UNPROVEN);
  EXPECT_THAT(played.reason, HasSubstr(naming));
}

TEST(TimeTravel, ProvenByThreeRedsAndThreeGreensAskedForAtOnce) {
  const Played played = Prove({});
  EXPECT_EQ(played.verdict, v1::VERDICT_PROVEN);
  EXPECT_THAT(played.findings.warnings(), IsEmpty());
  EXPECT_THAT(played.rounds, ElementsAre(ElementsAre("resolve/fix"),
                                         ElementsAre("before/1", "before/2", "before/3", "fix/1",
                                                     "fix/2", "fix/3")));
}

TEST(TimeTravel, TestFilesAndDraftsGoOnBothSides) {
  v1::JobSpec spec = TimeTravelSpec();
  spec.mutable_time_travel()->mutable_fix()->add_drafts()->set_path("tests/test_new.py");
  const Played played = Prove({}, spec);

  const v1::TreeSpec& before = played.tasks.at("before/1").run().tree();
  EXPECT_EQ(before.commit(), "before");
  ASSERT_EQ(before.edits_size(), 2);
  EXPECT_THAT(before.edits(0).carry_tests().files(), ElementsAre("tests/test_pricing.py"));
  EXPECT_EQ(before.edits(1).put_file().path(), "tests/test_new.py");

  const v1::TreeSpec& after = played.tasks.at("fix/1").run().tree();
  EXPECT_EQ(after.commit(), "fix");
  ASSERT_EQ(after.edits_size(), 1);
  EXPECT_EQ(after.edits(0).put_file().path(), "tests/test_new.py");
}

TEST(TimeTravel, RejectedWhenGreenBeforeTheFix) {
  const Played played =
      Prove({{"before/*", Passed()}, {"fatal-edit", DidNotRun(v1::CAUSE_COLLECTION_ERROR)}});
  EXPECT_EQ(played.verdict, v1::VERDICT_REJECTED);
  EXPECT_THAT(played.reason, HasSubstr("does load"));
}

TEST(TimeTravel, RejectedWhateverHappensOnTheFix) {
  EXPECT_EQ(Prove({{"before/*", Passed()}, {"fix/*", Failed()}}).verdict, v1::VERDICT_REJECTED);
}

TEST(TimeTravel, TheFatalEditFindsATestThatNeverLoadsTheCode) {
  const Played played = Prove({{"before/*", Passed()}, {"fatal-edit", Passed()}});
  EXPECT_EQ(played.verdict, v1::VERDICT_REJECTED);
  EXPECT_THAT(played.reason, HasSubstr("never loads pricing.py"));
}

TEST(TimeTravel, ALostFatalEditClaimsNothing) {
  EXPECT_THAT(Prove({{"before/*", Passed()}, {"fatal-edit", Lost()}}).reason,
              HasSubstr("is not known"));
}

TEST(TimeTravel, UnprovenWhenRedOnTheFix) {
  ExpectUnproven(Prove({{"fix/*", Failed()}}), "fails on the fix too");
}

TEST(TimeTravel, UnprovenWhenEitherSideIsMixed) {
  ExpectUnproven(Prove({{"before/3", Passed()}}), "failed 2 and passed 1");
  ExpectUnproven(Prove({{"before/*", Passed()}, {"before/3", Failed()}}), "flaky");
  ExpectUnproven(Prove({{"fix/2", Failed()}}), "flaky");
}

TEST(TimeTravel, UnprovenWhenOtherCasesFailEachTime) {
  ExpectUnproven(Prove({{"before/2", Failed({"other"})}, {"fix/*", Passed({"other", "test"})}}),
                 "not in the same cases");
}

TEST(TimeTravel, UnprovenWhenTheFailingCaseIsNotSeenToPass) {
  ExpectUnproven(Prove({{"fix/3", Passed({"other"})}}), "not seen to pass");
}

TEST(TimeTravel, NoCauseOfNotRunningCountsOnEitherSide) {
  for (int cause = v1::Cause_MIN; cause <= v1::Cause_MAX; ++cause) {
    const v1::TaskResult result = DidNotRun(static_cast<v1::Cause>(cause));
    ExpectUnproven(Prove({{"before/*", result}}), "Before the fix the test did not run");
    ExpectUnproven(Prove({{"fix/2", result}}), "On the fix the test did not run");
  }
}

TEST(TimeTravel, AnInfrastructureFaultIsNeverAFailingTest) {
  ExpectUnproven(Prove({{"before/1", Lost()}}), "infrastructure fault");
}

TEST(TimeTravel, AMalformedResultIsNoEvidence) {
  for (const char* text : {"run {}", "run { outcome: OUTCOME_FAILED }", "inspect {}"}) {
    ExpectUnproven(Prove({{"before/*", Parse<v1::TaskResult>(text)}}), "does not fit");
  }
}

TEST(TimeTravel, SaysWhenTheEvidenceIsTheExitCodeOnly) {
  v1::TaskResult red = Failed({""});
  red.mutable_run()->set_evidence(v1::EVIDENCE_EXIT_CODE);
  const Played played = Prove({{"before/*", red}, {"fix/*", Passed({})}});
  EXPECT_EQ(played.verdict, v1::VERDICT_PROVEN);
  EXPECT_THAT(played.reason, HasSubstr("exit code only"));
}

TEST(TimeTravel, WarnsWhenTheTestOnlyMissesANameThatTheFixAdds) {
  v1::TaskResult red = Failed({"test"}, v1::FAILURE_KIND_EXCEPTION);
  red.mutable_run()->mutable_failures(0)->mutable_symptom()->set_missing_name("FREE_FROM");
  const Played played = Prove({{"before/*", red}});
  EXPECT_EQ(played.verdict, v1::VERDICT_PROVEN);
  EXPECT_THAT(played.findings.warnings(), ElementsAre(HasSubstr("FREE_FROM")));
}

TEST(TimeTravel, WarnsWhenTheTestOnlyMissesAFileOfTheFix) {
  v1::TaskResult red = Failed({"test"}, v1::FAILURE_KIND_EXCEPTION);
  v1::Symptom& symptom = *red.mutable_run()->mutable_failures(0)->mutable_symptom();
  symptom.set_message("[Errno 2] No such file or directory: '/tree/pricing.py'");
  EXPECT_THAT(Prove({{"before/*", red}}).findings.warnings(),
              ElementsAre(HasSubstr("--test-file pricing.py")));

  symptom.set_message("[Errno 2] No such file or directory: '/tree/other.py'");
  EXPECT_THAT(Prove({{"before/*", red}}).findings.warnings(), IsEmpty());
}

TEST(TimeTravel, WarnsWhenTheCommandNamesAFileThatIsTakenForSource) {
  v1::JobSpec spec = TimeTravelSpec();
  spec.mutable_command()->set_directory("tests");
  spec.mutable_command()->add_argv("../pricing.py::test");
  EXPECT_THAT(Prove({}, spec).findings.warnings(),
              ElementsAre(HasSubstr("--test-file pricing.py")));
}

TEST(TimeTravel, ARejectionNamesTheCasesThatDidNotRunBeforeTheFix) {
  const Played played = Prove(
      {{"before/*", Passed({"old"})}, {"fix/*", Passed({"new", "old"})}, {"fatal-edit", Failed()}});
  EXPECT_EQ(played.verdict, v1::VERDICT_REJECTED);
  EXPECT_THAT(played.reason, HasSubstr("left out new there"));
}

TEST(TimeTravel, EndsWithoutAVerdictIfTheFixCannotBeResolved) {
  const Played refused = Prove({{"resolve/fix", Parse<v1::TaskResult>("refusal: 'no v2'")}});
  EXPECT_EQ(refused.state, v1::JOB_STATE_REFUSED);
  EXPECT_EQ(refused.reason, "no v2");
  EXPECT_EQ(Prove({{"resolve/fix", Lost()}}).state, v1::JOB_STATE_ABORTED);
}

TEST(TimeTravel, NeedsACommand) {
  v1::JobSpec spec = TimeTravelSpec();
  spec.clear_command();
  EXPECT_EQ(Prove({}, spec).state, v1::JOB_STATE_REFUSED);
}

TEST(TimeTravel, WarnsOfAMissingNameOrFileThatARunnerWithholds) {
  for (const auto& [symptom, warning] : {std::pair("missing_name: 'fee'", "a missing name"),
                                         std::pair("message: 'No such file'", "a missing file")}) {
    v1::TaskResult red = Failed();
    red.mutable_run()->set_withheld(true);
    *red.mutable_run()->mutable_failures(0)->mutable_symptom() =
        WithoutWords(Parse<v1::Symptom>(symptom));
    const Played played =
        Play(Parse<v1::JobSpec>("command { argv: 'pytest' } time_travel {}"),
             Script({{"resolve/fix", TheFix()}, {"before/*", red}, {"fix/*", Passed()}}));
    EXPECT_THAT(played.findings.warnings(), ElementsAre(HasSubstr(warning)));
  }
}

}  // namespace
}  // namespace faultline::testing
