#include "coordinator/forge/proposal.h"

#include "common/text.h"
#include "tests/coordinator/forge/fixture.h"
#include "tests/coordinator/support/memory_store.h"

namespace faultline::testing {
namespace {

using coordinator::Proposal;

class ForgeProposal : public ForgeTest {
 protected:
  ForgeProposal() { test_.mutable_test()->set_fix_commit(fix_); }

  absl::StatusOr<Proposal> Propose() { return coordinator::Propose(test_, files_, writer_); }

  const std::string fix_ = repo_.Commit({{"pricing.py", "fixed\n"}});
  v1::MemoryTest test_ = Parse<v1::MemoryTest>(R"(
      title: "Ask @admins, fixes #1" proof { job_id: "9" reason: "Failed 3 of 3." }
      test { id: "4" incident_id: "2" command { argv: "pytest" env { key: "K" value: "hush" } } })");
  std::vector<github::File> files_ = {{"tests/old.py", "old\nnew\n"},
                                      {"tests/a b#é.sh", std::string("\xff\r\n\0", 4), true},
                                      {"tests/__init__.py", ""}};
  github::RepositoryApi writer_ = ApiOf(app_, github::Purpose::kPropose);
};

TEST_F(ForgeProposal, WaitsForTheFixAndThenOpensOnePullRequestWhateverIsLost) {
  EXPECT_EQ(Must(Propose()).state, Proposal::State::kAwaitingFix);
  forge_.Push(fix_, "unmerged");
  EXPECT_EQ(Must(Propose()).state, Proposal::State::kAwaitingFix);
  const std::string tip = repo_.Commit({{"later.py", ""}});
  forge_.Push(tip);

  for (const char* step : {"git/create-commit", "git/create-ref", "pulls/create"}) {
    forge_.Control({"trouble", step, "lost answer"});
    EXPECT_TRUE(absl::IsUnavailable(Propose().status())) << step;
  }
  forge_.Control({"close", "1"});
  const github::v1::Pull pull = Must(Propose()).pull;
  EXPECT_EQ(forge_.Pulls().items_size(), 1);
  EXPECT_THAT(pull.head().ref(), StartsWith("faultline/test-4-"));
  EXPECT_EQ(OnForge({"rev-parse", pull.head().sha() + "^", "main"}), tip + "\n" + tip);
  EXPECT_THAT(Lines(OnForge({"diff", "--name-only", tip, pull.head().sha()})), SizeIs(3));
  EXPECT_THAT(OnForge({"ls-tree", pull.head().sha(), files_[1].path}),
              StartsWith("100755 blob " + files_[1].BlobId()));
  EXPECT_THAT(forge_.Control({"text_of", "1"}),
              AllOf(StartsWith("Add regression test 4 for incident 2\n"),
                    HasSubstr("`Ask @admins, fixes #1`"), HasSubstr("`Failed 3 of 3.`"),
                    Not(HasSubstr("hush"))));
}

TEST_F(ForgeProposal, KeepsLaterChangesToItsFiles) {
  forge_.Push(repo_.Commit({{"tests/old.py", "later\nold\n"}}));
  forge_.Merge(Must(Propose()).pull.number());
  EXPECT_EQ(OnForge({"show", "main:tests/old.py"}), "later\nold\nnew");
}

TEST_F(ForgeProposal, IsNeedlessIfSomeoneHasCommittedTheFiles) {
  files_.resize(1);
  forge_.Push(repo_.Commit({{files_[0].path, files_[0].content}}));
  EXPECT_EQ(Must(Propose()).state, Proposal::State::kNeedless);
  EXPECT_EQ(OnForge({"branch", "--list", "faultline/*"}), "");
}

TEST_F(ForgeProposal, NeverWritesToABranchThatIsTheDefaultOrSomeoneElses) {
  forge_.Push(fix_);
  forge_.Control({"trouble", "pulls/create", "outage"});
  ASSERT_FALSE(Propose().ok());
  const std::string branch = OnForge({"branch", "--list", "faultline/*"});
  const auto own = Must(github::OwnBranch::Named(branch.substr(10), Must(api_.Describe())));

  OnForge({"update-ref", "refs/heads/" + branch, root_});
  EXPECT_TRUE(IsBadInput(Propose().status(), "someone else"));
  OnForge({"symbolic-ref", "HEAD", "refs/heads/" + branch});
  EXPECT_TRUE(IsBadInput(Propose().status(), "default branch"));
  // Not even if it becomes the default after it was named.
  EXPECT_FALSE(writer_.CreateBranch(own, root_, files_, "Message").ok());
  EXPECT_EQ(OnForge({"rev-parse", "HEAD"}), root_);
}

TEST(ForgeDrafts, WorkflowsLinksAndLostFilesAreNotOffered) {
  const MemoryStore store;
  const auto problem = [&store](const std::string& draft) {
    const auto test = Parse<v1::RememberedTest>("drafts { " + draft + " }");
    return coordinator::DraftsOf(store, "shop", test).status();
  };
  EXPECT_TRUE(IsBadInput(problem("path: '.GitHub/workflows/t.yml'"), "forge's own settings"));
  EXPECT_TRUE(IsBadInput(problem("path: 'tests/../x'"), "no plain path"));
  EXPECT_TRUE(IsBadInput(problem("path: 't' mode: FILE_MODE_LINK"), "symbolic link"));
  EXPECT_TRUE(IsBadInput(problem("path: 't' digest: 'abc'"), "no longer stored"));
}

}  // namespace
}  // namespace faultline::testing
