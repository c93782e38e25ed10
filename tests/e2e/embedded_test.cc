// Several embedded commands on one data folder, and how they end.

#include <csignal>

#include "common/text.h"
#include "tests/e2e/support/pausing_fix.h"

namespace faultline::testing {
namespace {

const Arguments kOneSlot = {"--slots", "1"};

v1::Job Show(const GitRepo& repo, const std::string& id) {
  return Faultline(repo, {"jobs", "show", id, "--json"}).job();
}

TEST(Embedded, CtrlCCancelsTheJobAndLeavesNoProcess) {
  const GitRepo repo;
  const PausingFix fix(repo);
  ChildProgram prove = StartFaultline(repo, fix.Prove({"--slots", "2"}));
  fix.AwaitWaiting(2);

  prove.Signal(SIGINT);
  EXPECT_EQ(prove.Wait().exit_code, 130);
  EXPECT_THAT(fix.Waiting(), IsEmpty());
  EXPECT_EQ(Show(repo, "1").state(), v1::JOB_STATE_CANCELLED);
}

TEST(Embedded, AnotherCommandFollowsTheLogAndCancels) {
  const GitRepo repo;
  const PausingFix fix(repo);
  ChildProgram prove = StartFaultline(repo, fix.Prove(kOneSlot));
  fix.AwaitWaiting(1);

  ChildProgram follow = StartFaultline(repo, {"logs", "1", "before/1", "--follow"});
  EXPECT_TRUE(Eventually([&] { return Contains(follow.out(), "at the gate"); }));
  ChildProgram watch = StartFaultline(repo, {"jobs", "watch", "1"});
  watch.AwaitLog("job 1: open");

  EXPECT_EQ(Faultline(repo, {"jobs", "cancel", "1"}).exit_code, 0);
  EXPECT_EQ(prove.Wait().job().state(), v1::JOB_STATE_CANCELLED);
  EXPECT_EQ(watch.Wait().exit_code, 3);
  EXPECT_EQ(follow.Wait().exit_code, 0);
  EXPECT_THAT(fix.Waiting(), IsEmpty());
}

TEST(Embedded, ASecondCommandTakesOverWhenTheHostEnds) {
  const GitRepo repo;
  const PausingFix first(repo);
  const PausingFix second(repo);
  ChildProgram host = StartFaultline(repo, first.Prove(kOneSlot));
  first.AwaitWaiting(1);
  ChildProgram guest = StartFaultline(repo, second.Prove(kOneSlot));
  second.AwaitWaiting(1);

  EXPECT_TRUE(Concluded(first.ResumeUntilExit(host), v1::VERDICT_PROVEN, 0));
  const Output output = second.ResumeUntilExit(guest);
  EXPECT_TRUE(Concluded(output, v1::VERDICT_PROVEN, 0));
  EXPECT_EQ(output.job().runs(0).attempts(), 1);
}

TEST(Embedded, TheJobOfAKilledHostIsCancelledAndTheOtherCommandContinues) {
  const GitRepo repo;
  const PausingFix first(repo);
  const PausingFix second(repo);
  ChildProgram host = StartFaultline(repo, first.Prove(kOneSlot));
  first.AwaitWaiting(1);
  ChildProgram guest = StartFaultline(repo, second.Prove(kOneSlot));
  second.AwaitWaiting(1);

  host.Signal(SIGKILL);
  host.Wait();
  first.AwaitWaiting(0);
  EXPECT_THAT(Show(repo, "1").reason(), HasSubstr("died"));
  EXPECT_TRUE(Concluded(second.ResumeUntilExit(guest), v1::VERDICT_PROVEN, 0));
}

}  // namespace
}  // namespace faultline::testing
