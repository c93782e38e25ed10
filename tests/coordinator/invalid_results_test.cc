// What a runner sends is checked against its task before any plan or record sees it.
#include "tests/coordinator/support/rig.h"
#include "tests/proof/support/history.h"
#include "tests/proof/support/memory.h"
#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

class InvalidResults : public ::testing::Test {
 protected:
  void Start(const v1::JobSpec& spec) {
    v1::CreateJobRequest request;
    *request.mutable_spec() = spec;
    rig_.Step({[&](Batch& batch, JobControl& jobs) {
      return jobs.Create(batch, rig_.As(kDefaultTenant), request).status();
    }});
  }

  // Gives this answer to every attempt, restarting the coordinator after each. Returns the job.
  v1::Job AnswerEveryAttempt(const v1::TaskResult& answer) {
    while (!runner_.held().empty()) {
      runner_.Finish(answer);
      rig_.Restart();
      runner_.Exchange();
      rig_.Pass(absl::Seconds(1));
      if (runner_.held().empty()) rig_.Pass(kLease);
      runner_.Exchange();
    }
    return rig_.Job("1");
  }

  void ExpectRefused(const v1::TaskResult& answer, const std::string& naming) {
    const v1::Job job = AnswerEveryAttempt(answer);
    EXPECT_EQ(job.state(), v1::JOB_STATE_ABORTED);
    EXPECT_THAT(job.reason(), AllOf(HasSubstr("does not fit its task"), HasSubstr(naming)));
  }

  void ExpectHistoryRefused(const std::string& commits, const std::string& naming) {
    Start(BisectionSpec());
    runner_.Finish(FixAnswer());
    ASSERT_TRUE(runner_.held().at(0).task().inspect().has_list_history());
    ExpectRefused(Answer("history { end: END_ROOT " + commits + "}"), naming);
  }

  Rig rig_;
  FakeRunner& runner_ = rig_.AddRunner();
};

TEST_F(InvalidResults, ACommitIdThatIsNotAscii) {
  ExpectHistoryRefused("commits { id: 'before' parents: 'aéééééé' } commits { id: 'aéééééé' }",
                       "'aéééééé' is not a git id");
}

TEST_F(InvalidResults, AMergeThatIsItsOwnSecondParent) {
  ExpectHistoryRefused("commits { id: 'before' parents: ['old', 'before'] } commits { id: 'old' }",
                       "its own parent");
}

TEST_F(InvalidResults, AHistoryThatRunsInACircle) {
  ExpectHistoryRefused(
      "commits { id: 'before' parents: 'old' } commits { id: 'old' parents: 'before' }",
      "its own ancestor");
}

TEST_F(InvalidResults, AHistoryOfOtherCommitsThanWereAskedFor) {
  ExpectHistoryRefused("commits { id: 'other' }", "does not follow first parents");
}

TEST_F(InvalidResults, AHealthCheckWithConflictsAndMoreImpactsThanTests) {
  Start(WithMemory("health {}"));
  ExpectRefused(ChangeAnswer("relevant: true", 5000, "conflicts: 'a.py'"), "conflicts");
}

TEST_F(InvalidResults, AGuardWithTooFewImpacts) {
  Start(WithMemory("guard { head: 'head' }", 3));
  ExpectRefused(ChangeAnswer("relevant: true", 2), "one impact for each test");
}

TEST_F(InvalidResults, ATimeThatJsonCannotHold) {
  Must(rig_.Submit());
  v1::TaskResult fix = FixAnswer();
  fix.mutable_inspect()->mutable_fix()->mutable_commit()->mutable_time()->set_seconds(1LL << 50);
  ExpectRefused(fix, "not in the years");
}

TEST_F(InvalidResults, SwitchesWhoseNamesWouldMakeHugeSteps) {
  Start(WithMemory("gate { head: 'head' }", 0));
  v1::TaskResult answer = ChangeAnswer("", 0);
  v1::Project& project = *answer.mutable_inspect()->mutable_change()->mutable_project();
  project.add_switches()->mutable_name()->assign(1'000'000, 'x');
  ExpectRefused(answer, "fault switches");
}

TEST_F(InvalidResults, UploadsThatTheAnswerDoesNotName) {
  Must(rig_.Submit());
  v1::TaskResult fix = FixAnswer();
  fix.add_uploads("unasked");
  ExpectRefused(fix, "uploads");
  for (const auto& [key, value] : rig_.store().records()) EXPECT_NE(value, "unasked") << key;
}

TEST_F(InvalidResults, TheTaskGoesToAnotherRunnerAndTheAttemptIsNotBilled) {
  Must(rig_.Submit());
  FakeRunner& other = rig_.AddRunner();
  runner_.Finish(Passed());
  runner_.extras.set_draining(true);
  runner_.Exchange();

  FinishAllTasks(other);

  EXPECT_EQ(rig_.Job("1").verdict(), v1::VERDICT_PROVEN);
  const auto ledger = rig_.Ledger();
  const auto refused = std::ranges::find(ledger, runner_.id(), &v1::UsageEntry::runner_id);
  ASSERT_NE(refused, ledger.end());
  EXPECT_EQ(refused->ending(), v1::ATTEMPT_ENDING_FAULT);
  EXPECT_FALSE(refused->billed());
}

TEST_F(InvalidResults, ALongExplanationIsCutBetweenCharacters) {
  Must(rig_.Submit());
  v1::TaskResult refusal;
  std::string& text = *refusal.mutable_refusal() = "a";
  while (text.size() < 1'000'000) text += "é";

  runner_.Finish(refusal);

  const std::string reason = rig_.Job("1").reason();
  EXPECT_LT(reason.size(), 5000);
  EXPECT_TRUE(reason.ends_with("é..."));
}

}  // namespace
}  // namespace faultline::testing
