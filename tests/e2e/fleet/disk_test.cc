// Behaviour on a real file system that is full.

#include <csignal>

#include "common/limits.h"
#include "common/text.h"
#include "tests/e2e/fleet/operator.h"
#include "tests/e2e/support/pausing_fix.h"

namespace faultline::testing {
namespace {

// A tmpfs of 16 MiB, in a mount namespace that ends with this object.
class SmallDisk {
 public:
  explicit SmallDisk(const fs::path& folder)
      : folder_(folder),
        holder_({"/usr/bin/unshare", "--map-root-user", "--mount", "sh", "-ec", kMount, folder},
                "/") {
    holder_.AwaitLog("mounted");
  }

  // The folder, from outside the namespace.
  fs::path path() const { return fmt::format("/proc/{}/root{}", holder_.pid(), folder_.string()); }

  // Returns the arguments that start one of our programs with the small disk mounted.
  Arguments Inside(const std::string& program) const {
    return {"/usr/bin/nsenter",
            fmt::format("--target={}", holder_.pid()),
            "--user",
            "--mount",
            "--preserve-credentials",
            BuildFolder() / "bin" / program};
  }

  void Fill(uint64_t leaving) const {
    Clear();
    Must(WriteFile(path() / "ballast", std::string(fs::space(path()).available - leaving, 'x')));
  }

  void Clear() const { Must(RemoveTree(path() / "ballast")); }

 private:
  static constexpr const char* kMount =
      R"(mkdir "$0"; mount -t tmpfs -o size=16m small "$0"; echo mounted >&2; exec sleep 600)";

  fs::path folder_;
  ChildProgram holder_;
};

class Disk : public ::testing::Test {
 protected:
  Fleet StartFleetOnDisk(const std::string& min_free) {
    fs::create_directory_symlink(disk_.path(), repo_.scratch() / "fleet");
    return Fleet(repo_, {"--min-free-disk", min_free});
  }

  ChildProgram StartRunnerOnDisk(const Fleet& fleet, const std::string& min_free = "4MiB") {
    const Arguments flags = {"--token-file", fleet.Save({"runners", "token"}),
                             "--min-free-disk=" + min_free, "--http-listen=127.0.0.1:0"};
    return {disk_.Inside("faultline-runner") + flags, "/", fleet.RunnerSettings("disk")};
  }

  GitRepo repo_;
  const SmallDisk disk_{repo_.scratch() / "disk"};
};

TEST_F(Disk, ACoordinatorLowOnSpaceRefusesNewJobsAndFinishesOpenOnes) {
  const PausingFix fix(repo_);
  Fleet fleet = StartFleetOnDisk("4MiB");
  fleet.AddRunner();
  ChildProgram open = fleet.Start(fix.Prove());
  fix.AwaitWaiting(2);

  disk_.Fill(/*leaving=*/2 * kMebibyte);
  EXPECT_TRUE(ExitedInconclusive(fleet.Run(fix.Prove()), "takes no new work"));
  EXPECT_THAT(HttpGet(fleet.http_port(), "/metrics"), HasSubstr("faultline_disk_full 1"));
  EXPECT_TRUE(Concluded(fix.ResumeUntilExit(open), v1::VERDICT_PROVEN, 0));

  disk_.Clear();
  ChildProgram next = fleet.Start(fix.Prove());
  EXPECT_EQ(fix.ResumeUntilExit(next).job().id(), "2");
}

TEST_F(Disk, ACoordinatorThatCannotWriteStopsAndLosesNothing) {
  const PausingFix fix(repo_);
  Fleet fleet = StartFleetOnDisk("0");
  fleet.AddRunner();
  ChildProgram prove = fleet.Start(fix.Prove());
  fix.AwaitWaiting(2);

  disk_.Fill(/*leaving=*/0);
  EXPECT_TRUE(ExitedInconclusive(fix.ResumeUntilExit(fleet.coordinator()), "No space left"));
  for (int restart = 0; restart < 2; ++restart) {
    disk_.Fill(/*leaving=*/0);
    const Arguments again = {"faultline-coordinator", "--data-dir=fleet", "--listen=127.0.0.1:0"};
    EXPECT_TRUE(ExitedInconclusive(ChildProgram(again, repo_.scratch()).Wait(), "No space left"));
  }
  disk_.Clear();
  fleet.StartCoordinator();
  EXPECT_TRUE(Concluded(fix.ResumeUntilExit(prove), v1::VERDICT_PROVEN, 0));
  EXPECT_THAT(fleet.Run({"backup", repo_.scratch() / "backup"}).out, HasSubstr("verified"));
}

TEST_F(Disk, ARunnerLowOnSpaceIsUnhealthyUntilSpaceIsFreed) {
  const Fleet fleet(repo_);
  const ChildProgram runner = StartRunnerOnDisk(fleet);
  runner.AwaitLog("info connected");

  disk_.Fill(/*leaving=*/2 * kMebibyte);
  ASSERT_TRUE(
      Eventually([&] { return Contains(fleet.Run({"runners", "list"}).out, "set aside"); }));
  EXPECT_THAT(HttpGet(runner.AwaitLog("serving HTTP on port "), "/readyz"),
              AllOf(StartsWith("503"), HasSubstr("MiB free")));
  ChildProgram prove = fleet.Start(CommitQuickFix(repo_));
  ASSERT_TRUE(Eventually([&] { return fleet.Run({"jobs", "show", "1"}).exit_code == 0; }));
  EXPECT_THAT(fleet.Run({"jobs", "show", "1"}).out, HasSubstr("unhealthy"));

  disk_.Clear();
  EXPECT_TRUE(Concluded(prove.Wait(), v1::VERDICT_PROVEN, 0));
}

TEST_F(Disk, ARunnerLowOnSpaceShrinksItsCache) {
  repo_.Commit({{"large", std::string(7 * kMebibyte, 'x')}});
  const Arguments prove = CommitQuickFix(repo_);
  const Fleet fleet(repo_);
  const ChildProgram runner = StartRunnerOnDisk(fleet, "1MiB");
  ASSERT_TRUE(Concluded(fleet.Run(prove), v1::VERDICT_PROVEN, 0));
  ASSERT_LT(fs::space(disk_.path()).available, 9 * kMebibyte);

  disk_.Fill(/*leaving=*/kMebibyte / 2);
  ASSERT_TRUE(Eventually([&] { return fs::space(disk_.path()).available > 7 * kMebibyte; }));
  EXPECT_THAT(fleet.Run({"runners", "list"}).out, HasSubstr("ready"));
}

class DiskFillingTest : public Disk, public ::testing::WithParamInterface<const char*> {};

TEST_P(DiskFillingTest, NeitherFailsNorIsRetriedEndlessly) {
  repo_.Commit({{"limit.conf", "limit=10\n"}});
  repo_.Commit({{"limit.conf", "limit=100\n"},
                {"tests/big.sh", fmt::format("head -c 20M /dev/zero >/tmp/big; {}", GetParam())}});
  const Fleet fleet(repo_, {"--max-attempts", "1"});
  const ChildProgram runner = StartRunnerOnDisk(fleet);
  const Output output =
      fleet.Run({"reprove", "HEAD", "--json", "--fails-by=exit-code", "--", "sh", "tests/big.sh"});
  ASSERT_TRUE(Concluded(output, v1::VERDICT_INCONCLUSIVE, 3));
  EXPECT_EQ(output.job().runs(0).outcome(), v1::OUTCOME_DID_NOT_RUN);
}

// The second script frees its space before it ends.
INSTANTIATE_TEST_SUITE_P(Disk, DiskFillingTest,
                         ::testing::Values("exit 1", "sleep 2; rm /tmp/big; exit 1"));

}  // namespace
}  // namespace faultline::testing
