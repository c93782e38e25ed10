// Jobs survive crashes of the coordinator and of runners.

#include <csignal>

#include "common/messages.h"
#include "faultline/v1/usage_service.pb.h"
#include "tests/e2e/support/fleet.h"
#include "tests/e2e/support/pausing_fix.h"

namespace faultline::testing {
namespace {

class Crash : public ::testing::Test {
 protected:
  // Expects PROVEN from exactly six accepted runs, each recorded once in the ledger. Returns the
  // endings of the other attempts.
  std::vector<v1::AttemptEnding> ExpectProof(ChildProgram& prove) {
    const Output output = fix_.ResumeUntilExit(prove);
    EXPECT_TRUE(Concluded(output, v1::VERDICT_PROVEN, 0));
    EXPECT_EQ(output.job().runs_size(), 6);

    v1::ListUsageEntriesResponse ledger;
    Must(FromJson(fleet_.Run({"usage", "--entries", "--json"}).out, ledger));
    std::vector<uint32_t> accepted;
    std::vector<v1::AttemptEnding> others;
    for (const v1::UsageEntry& entry : ledger.entries()) {
      if (entry.ending() == v1::ATTEMPT_ENDING_ACCEPTED) {
        accepted.push_back(entry.task());
      } else {
        others.push_back(entry.ending());
      }
    }
    // Task 1 resolves the fix.
    EXPECT_THAT(accepted, UnorderedElementsAre(1, 2, 3, 4, 5, 6, 7));
    return others;
  }

  void Kill(ChildProgram& process) {
    process.Signal(SIGKILL);
    process.Wait();
  }

  GitRepo repo_;
  PausingFix fix_{repo_};
  Fleet fleet_{repo_, {"--lease", "6s"}};
  ChildProgram& runner_ = fleet_.AddRunner();
};

TEST_F(Crash, KillingTheCoordinatorInMidRunLosesNothing) {
  ChildProgram prove = fleet_.Start(fix_.Prove());
  fix_.AwaitWaiting(2);
  Kill(fleet_.coordinator());
  fleet_.StartCoordinator();
  EXPECT_THAT(ExpectProof(prove), ::testing::Each(v1::ATTEMPT_ENDING_HANDED_BACK));
}

TEST_F(Crash, ARunnerThatCannotRenewStopsItsSandboxesAndThatCostsNoRetry) {
  ChildProgram prove = fleet_.Start(fix_.Prove());
  fix_.AwaitWaiting(2);
  Kill(fleet_.coordinator());
  fix_.AwaitWaiting(0);
  fleet_.StartCoordinator();
  EXPECT_THAT(ExpectProof(prove),
              ElementsAre(v1::ATTEMPT_ENDING_HANDED_BACK, v1::ATTEMPT_ENDING_HANDED_BACK));
}

TEST_F(Crash, KillingARunnerInMidRunMovesItsTasksToAnother) {
  ChildProgram prove = fleet_.Start(fix_.Prove());
  fix_.AwaitWaiting(2);
  Kill(runner_);
  fix_.AwaitWaiting(0);
  fleet_.AddRunner();
  EXPECT_THAT(ExpectProof(prove),
              ElementsAre(v1::ATTEMPT_ENDING_EXPIRED, v1::ATTEMPT_ENDING_EXPIRED));
}

TEST_F(Crash, SigtermLetsRunningWorkFinish) {
  ChildProgram prove = fleet_.Start(fix_.Prove());
  fix_.AwaitWaiting(2);
  runner_.Signal(SIGTERM);
  runner_.AwaitLog("draining");
  EXPECT_EQ(fix_.ResumeUntilExit(runner_).exit_code, 0);
  EXPECT_EQ(fleet_.Run({"jobs", "show", "1", "--json"}).job().runs(2).attempts(), 0);
  fleet_.AddRunner();
  EXPECT_THAT(ExpectProof(prove), IsEmpty());
}

TEST_F(Crash, ASecondSignalHandsRunningWorkBack) {
  ChildProgram prove = fleet_.Start(fix_.Prove());
  fix_.AwaitWaiting(2);
  runner_.Signal(SIGTERM);
  runner_.AwaitLog("draining");
  runner_.Signal(SIGTERM);
  EXPECT_EQ(runner_.Wait().exit_code, 0);
  EXPECT_THAT(fix_.Waiting(), IsEmpty());
  fleet_.AddRunner();
  EXPECT_THAT(ExpectProof(prove),
              ElementsAre(v1::ATTEMPT_ENDING_HANDED_BACK, v1::ATTEMPT_ENDING_HANDED_BACK));
}

TEST_F(Crash, CtrlCCancelsAFleetJob) {
  ChildProgram prove = fleet_.Start(fix_.Prove());
  fix_.AwaitWaiting(2);
  prove.Signal(SIGINT);
  const Output output = prove.Wait();
  EXPECT_EQ(output.exit_code, 130);
  EXPECT_EQ(output.job().state(), v1::JOB_STATE_CANCELLED);
  fix_.AwaitWaiting(0);
}

TEST_F(Crash, ABackupFromMidRunIsRestoredWithItsLeasesInvalid) {
  ChildProgram prove = fleet_.Start(fix_.Prove());
  fix_.AwaitWaiting(2);
  const std::string backup = repo_.scratch() / "backup";
  EXPECT_THAT(fleet_.Run({"backup", backup}).out, HasSubstr("1 open job"));
  EXPECT_TRUE(Refused(fleet_.Run({"backup", backup}), "exists already"));

  Kill(fleet_.coordinator());
  const Arguments restore = {"restore", backup, "--data-dir", fleet_.data_folder()};
  EXPECT_TRUE(Refused(fleet_.Run(restore), "exists already"));
  Must(RemoveTree(fleet_.data_folder()));
  ASSERT_EQ(fleet_.Run(restore).exit_code, 0);
  fleet_.StartCoordinator();
  EXPECT_THAT(ExpectProof(prove),
              ElementsAre(v1::ATTEMPT_ENDING_HANDED_BACK, v1::ATTEMPT_ENDING_HANDED_BACK));

  // The lost store may have had a job 2 that a client still watches, so that id must not be reused.
  ChildProgram next = fleet_.Start(fix_.Prove());
  EXPECT_EQ(fix_.ResumeUntilExit(next).job().id(), "1000002");
}

}  // namespace
}  // namespace faultline::testing
