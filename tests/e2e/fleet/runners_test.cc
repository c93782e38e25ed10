// Joining, restarting, draining and revoking runners.

#include <csignal>

#include "tests/e2e/fleet/operator.h"
#include "tests/e2e/support/pausing_fix.h"

namespace faultline::testing {
namespace {

class Runners : public ::testing::Test {
 protected:
  // Starts a runner with the cache folder, and therefore the credential, of the fleet's first
  // runner.
  ChildProgram Restart(const Fleet& fleet, const Arguments& flags = {}) {
    return {Arguments{"faultline-runner"} + flags, repo_.scratch(),
            fleet.RunnerSettings("cache-1")};
  }

  static void Stop(ChildProgram& daemon) {
    daemon.Signal(SIGTERM);
    EXPECT_EQ(daemon.Wait().exit_code, 0);
  }

  GitRepo repo_;
};

TEST_F(Runners, ARestartNeedsNoJoinToken) {
  Fleet fleet(repo_);
  ChildProgram& first = fleet.AddRunner();
  Stop(first);
  const ChildProgram again = Restart(fleet);
  again.AwaitLog("info connected");
  EXPECT_EQ(again.AwaitLog("joined as runner "), first.AwaitLog("joined as runner "));
  EXPECT_THAT(RunnersOf(fleet), SizeIs(1));
}

TEST_F(Runners, AnotherTokenInTheSameFolderMakesAnotherRunner) {
  const Fleet fleet(repo_);
  const Arguments first_token = {"--token-file", fleet.Save({"runners", "token"})};
  ChildProgram first = Restart(fleet, first_token);
  const std::string id = first.AwaitLog("joined as runner ");
  const ChildProgram second =
      Restart(fleet, {"--token-file", fleet.Save({"runners", "token", "--pool", "gpu"})});
  EXPECT_NE(second.AwaitLog("joined as runner "), id);

  first.AwaitLog("info connected");
  Stop(first);
  const ChildProgram again = Restart(fleet, first_token);
  ASSERT_EQ(again.AwaitLog("joined as runner "), id);
  ASSERT_THAT(RunnersOf(fleet), SizeIs(2));
  EXPECT_TRUE(Refused(Restart(fleet).Wait(), "credentials of 2 runners"));
}

TEST_F(Runners, AJobGoesToTheRunnerThatMayReadItsRepository) {
  const Arguments prove = CommitQuickFix(repo_);
  Fleet fleet(repo_, {"--max-attempts", "1", "--lease", "4s"});
  const ChildProgram& other = fleet.AddRunner({"--allow-repo", repo_.scratch() / "other"});
  EXPECT_TRUE(Refused(fleet.Run(prove), "--allow-repo"));

  fleet.AddRunner({"--allow-repo", repo_.path()});
  const std::string earlier_log = other.err();
  EXPECT_TRUE(Concluded(fleet.Run(prove), v1::VERDICT_PROVEN, 0));
  EXPECT_THAT(other.err().substr(earlier_log.size()), Not(HasSubstr("started")));
}

TEST_F(Runners, OnlyALiveJoinTokenAdmitsARunner) {
  const Fleet fleet(repo_);
  const auto join = [&](const std::string& file) {
    return Restart(fleet, {"--token-file", file}).Wait();
  };
  EXPECT_TRUE(Refused(join(fleet.data_folder() / "admin.token"), "not a join token"));
  EXPECT_TRUE(Refused(join(fleet.Save({"runners", "token", "--lifetime", "1us"})), "has expired"));
  EXPECT_THAT(RunnersOf(fleet), IsEmpty());
}

TEST_F(Runners, AJoinTokenIsSpentByOneRunnerEvenIfItsAnswerIsLost) {
  Fleet fleet(repo_);
  const Arguments token = {"--token-file", fleet.Save({"runners", "token"})};
  // While the join is pending, a folder is created at the credential's path, so the runner cannot
  // save the response.
  fleet.coordinator().Signal(SIGSTOP);
  ChildProgram first = Restart(fleet, token);
  fs::path obstacle;
  ASSERT_TRUE(Eventually([&] {
    const auto files = ListFolder(repo_.scratch() / "cache-1").value_or(std::vector<fs::path>());
    for (const fs::path& file : files) {
      if (file.extension() == ".request") obstacle = fs::path(file).replace_extension();
    }
    return !obstacle.empty();
  }));
  Must(MakeFolders(obstacle));
  fleet.coordinator().Signal(SIGCONT);
  EXPECT_NE(first.Wait().exit_code, 0);
  const std::string id = RunnersOf(fleet).at(0).id();
  Must(RemoveTree(obstacle));

  const ChildProgram again = Restart(fleet, token);
  EXPECT_EQ(again.AwaitLog("joined as runner "), id);
  ChildProgram second(Arguments{"faultline-runner"} + token, repo_.scratch(),
                      fleet.RunnerSettings("other"));
  EXPECT_TRUE(Refused(second.Wait(), "spent by runner " + id));
}

TEST_F(Runners, ARevokedRunnerStopsItsSandboxesAndCannotComeBack) {
  const PausingFix fix(repo_);
  Fleet fleet(repo_, {"--max-attempts", "1"});
  ChildProgram& runner = fleet.AddRunner();
  ChildProgram prove = fleet.Start(fix.Prove());
  fix.AwaitWaiting(2);

  fleet.Save({"runners", "revoke", runner.AwaitLog("joined as runner ")});
  EXPECT_TRUE(Refused(runner.Wait(), "revoked"));
  EXPECT_THAT(fix.Waiting(), IsEmpty());
  EXPECT_TRUE(Refused(Restart(fleet).Wait(), "revoked"));

  fleet.AddRunner();
  EXPECT_TRUE(Concluded(fix.ResumeUntilExit(prove), v1::VERDICT_PROVEN, 0));
}

TEST_F(Runners, ADrainedRunnerTakesNoWorkUntilItIsResumed) {
  Fleet fleet(repo_);
  const std::string id = fleet.AddRunner().AwaitLog("joined as runner ");
  EXPECT_THAT(fleet.Run({"runners", "drain", id}).out, HasSubstr("draining"));
  ChildProgram prove = fleet.Start(CommitQuickFix(repo_));
  ASSERT_TRUE(Eventually([&] { return fleet.Run({"jobs", "show", "1"}).exit_code == 0; }));
  EXPECT_THAT(fleet.Run({"jobs", "show", "1"}).out, HasSubstr("draining or unhealthy"));

  fleet.Save({"runners", "resume", id});
  EXPECT_TRUE(Concluded(prove.Wait(), v1::VERDICT_PROVEN, 0));
}

TEST_F(Runners, ALongOfflineRunnerIsRemovedAndAConnectedOneIsKept) {
  Fleet fleet(repo_, {"--keep-runners", "1s", "--lease", "3s"});
  ChildProgram& leaving_runner = fleet.AddRunner();
  const std::string staying_runner = fleet.AddRunner().AwaitLog("joined as runner ");
  Stop(leaving_runner);

  ASSERT_TRUE(Eventually([&] { return RunnersOf(fleet).size() < 2; }));
  EXPECT_THAT(RunnersOf(fleet), ElementsAre(::testing::Property(&v1::Runner::id, staying_runner)));
  EXPECT_THAT(fleet.Run({"audit"}).out, HasSubstr("forgot 1 absent runner"));

  const ChildProgram back = Restart(fleet, {"--token-file", fleet.Save({"runners", "token"})});
  EXPECT_NE(back.AwaitLog("joined as runner "), leaving_runner.AwaitLog("joined as runner "));
}

TEST_F(Runners, UnpushedCommitsAreSentToRunners) {
  repo_.Commit({{"README", "A shop\n"}});
  const std::string origin = repo_.scratch() / "origin.git";
  repo_.Git({"clone", "--bare", ".", origin});
  repo_.Git({"remote", "add", "origin", origin});
  repo_.Git({"fetch", "origin"});
  const Arguments prove = CommitQuickFix(repo_);

  Fleet fleet(repo_);
  fleet.AddRunner({"--allow-repo", origin});
  EXPECT_TRUE(Concluded(fleet.Run(prove), v1::VERDICT_PROVEN, 0));
  EXPECT_EQ(GitIn(origin, {"rev-list", "--all", "--count"}), "1");
}

}  // namespace
}  // namespace faultline::testing
