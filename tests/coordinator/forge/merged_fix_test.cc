#include "coordinator/forge/merged_fix.h"

#include "tests/coordinator/forge/fixture.h"

namespace faultline::testing {
namespace {

using coordinator::MergedFix;

class ForgeMerge : public ForgeTest {
 protected:
  // A pull request of three commits, after which main moves on.
  uint32_t Propose(const std::string& name) {
    repo_.Git({"fetch", "--quiet", "origin", "main"});
    repo_.Git({"checkout", "--quiet", "--detach", "FETCH_HEAD"});
    for (const char* step : {"-a", "-b", "-c"})
      head_ = repo_.Commit({{name + step, "x"}}, name + step);
    const uint32_t number = forge_.OpenPull(head_);
    repo_.Git({"checkout", "--quiet", "--detach", "HEAD~3"});
    forge_.Push(repo_.Commit({{name + "-other", "x"}}, "Unrelated"));
    return number;
  }

  void ExpectFixAfterMerging(uint32_t number, const std::string& how) {
    const std::string before = OnForge({"rev-parse", "main"});
    EXPECT_FALSE(Must(MergedFix(number, api_))) << how;
    const std::string merged = forge_.Merge(number, how);
    const v1::IncidentFix fix = Must(MergedFix(number, api_)).value();
    EXPECT_EQ(fix.revision(), merged) << how;
    EXPECT_EQ(fix.before(), before) << how;
  }

  std::string head_;
};

TEST_F(ForgeMerge, BeforeIsTheBaseAsItWasHoweverItWasMerged) {
  for (const char* how : {"merge", "squash", "rebase"}) ExpectFixAfterMerging(Propose(how), how);
}

TEST_F(ForgeMerge, ACommitThatWasPickedOntoTheBaseEarlierIsNoPartOfARebase) {
  const uint32_t number = Propose("fix");
  const Arguments pick = {
      "/usr/bin/git", "-c",        "user.name=Example", "-c", "user.email=dev@example.com",
      "cherry-pick",  head_ + "~2"};
  const Environment long_ago = {{"GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z"}};
  ASSERT_EQ(ChildProgram(pick, repo_.path(), long_ago).Wait().exit_code, 0);
  forge_.Push(repo_.Git({"rev-parse", "HEAD"}));
  ExpectFixAfterMerging(number, "rebase");
}

TEST_F(ForgeMerge, AFastForwardOfABranchThatHadMergedItsBase) {
  const uint32_t number = Propose("fix");
  const std::string base = repo_.Git({"rev-parse", "HEAD"});
  repo_.Git({"checkout", "--quiet", "--detach", head_});
  repo_.Git({"merge", "--quiet", "--no-edit", base});
  forge_.PushToPull(number, repo_.Commit({{"last", "x"}}));
  ExpectFixAfterMerging(number, "fast-forward");
}

}  // namespace
}  // namespace faultline::testing
