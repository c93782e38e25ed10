// Tests how git and make see a tree's edits.
#include "runner/git/amend.h"
#include "tests/runner/source/fixture.h"

namespace faultline::testing {
namespace {

using EditedTrees = SourceTest;

constexpr const char* kGitsView = R"(
  git status --porcelain && git diff && git diff --cached && git describe --dirty &&
  git describe --tags --match light && git tag --points-at HEAD && git rev-list --count HEAD &&
  git log -1 --format='%an %ad %cn %cd %P %B' && git stash list && git fsck --no-dangling)";

// This script lists the files from oldest to newest, with one line for each second.
constexpr const char* kOrder = R"(
  for time in $(stat -c %Y * | sort -nu); do echo $(stat -c '%Y %n' * | sed -n "s/^$time //p"); done
  touch /tmp/now; find . -newer /tmp/now)";

std::string SpliceEdit(const std::string& path) {
  return fmt::format("edits {{ splice {{ path: '{}' new_text: '!' }} }}", path);
}

TEST_F(EditedTrees, LookCommittedAndKeepTheirTags) {
  repo_.Commit({{"a", "1"}, {"b", "1"}, {"c", "1"}, {"d", "1"}});
  const std::string commit = repo_.Commit({{"a", "2"}});
  repo_.Git({"tag", "--annotate", "--message=One", "v1"});
  repo_.Git({"pack-refs", "--all"});
  repo_.Git({"tag", "light"});
  const std::string edits = PutEdit("new", "1") + "edits { delete_file { path: 'b' } }";

  const std::string first_edited = ShellInside(Must(CheckOut(commit, edits)), kGitsView);
  const runner::Checkout plain = Must(CheckOut(commit));
  EXPECT_THAT(first_edited, ::testing::StartsWith("v1\nlight\n"));
  EXPECT_EQ(ShellInside(plain, kGitsView), first_edited);
  EXPECT_EQ(GitInside(plain, "rev-parse HEAD"), commit);

  const runner::Checkout mutant = Must(CheckOut(commit, SpliceEdit("c")));
  EXPECT_EQ(ShellInside(mutant, kGitsView), first_edited);
  EXPECT_EQ(ShellInside(mutant, "git clone . /tmp/copy 2>/tmp/log && cat /tmp/copy/c"), "!1");
}

TEST_F(EditedTrees, KeepTheBoundaryOfAShallowClone) {
  repo_.Commit({{"a", "1"}});
  const std::string commit = repo_.Commit({{"a", "2"}});
  repo_.Git({"clone", "--quiet", "--depth=1", "file://" + repo_.path().string(), "../clone"});
  repository_.set_url(repo_.scratch() / "clone");
  EXPECT_EQ(GitInside(Must(CheckOut(commit, SpliceEdit("a"))), "rev-list --count HEAD"), "1");
}

TEST_F(EditedTrees, ShowGitWhatATestChanges) {
  const runner::Checkout checkout = Must(CheckOut(repo_.Commit({{"a", "1"}}), SpliceEdit("a")));
  EXPECT_EQ(ShellInside(checkout, "printf 22 > a; git diff --name-only"), "a");
}

TEST_F(EditedTrees, HaveTheEditedFilesNewestOnAnyLowerLayer) {
  const std::string commit = repo_.Commit({{"a", "1"}, {"b", "1"}, {"c", "1"}, {"d", "1"}});
  const auto order = [&](const std::string& edits) {
    return ShellInside(Must(CheckOut(commit, edits)), kOrder);
  };
  EXPECT_EQ(order(SpliceEdit("a")), "b c d\na");
  EXPECT_EQ(order(SpliceEdit("b")), "a c d\nb");
  EXPECT_EQ(order(""), "a b c d");
  EXPECT_EQ(order(PutEdit("d", "2") + PutEdit("c", "2") + SpliceEdit("a")), "b\nc d\na");
}

TEST_F(EditedTrees, AreNotTakenForACommitWithTheSameFiles) {
  const std::string first = repo_.Commit({{"a", "1"}, {"b", "1"}, {"c", "1"}});
  const runner::Checkout committed = Must(CheckOut(repo_.Commit({{"a", "!1"}})));
  const runner::Checkout edited = Must(CheckOut(first, SpliceEdit("a")));
  ASSERT_EQ(edited.tree_id, committed.tree_id);
  EXPECT_NE(edited.variant, committed.variant);
  EXPECT_EQ(ShellInside(committed, kOrder), "a b c");
  EXPECT_EQ(ShellInside(edited, kOrder), "b c\na");
}

TEST_F(EditedTrees, DateUncommittedFilesAfterTheCommitAndBeforeTheEdits) {
  repo_.Commit({{"a", "1"}, {"b", "1"}, {"c", "1"}});
  repo_.Write({{"a", "2"}, {"b", "2"}});
  repo_.Git({"commit", "--quiet", "--all", "--message", std::string(git::kSnapshotMessage)});
  const std::string snapshot = repo_.Git({"rev-parse", "HEAD"});
  EXPECT_EQ(ShellInside(Must(CheckOut(snapshot)), kOrder), "c\na b");
  EXPECT_EQ(ShellInside(Must(CheckOut(snapshot, SpliceEdit("a"))), kOrder), "c\nb\na");
}

TEST_F(EditedTrees, CauseMakeToRebuildACommittedFile) {
  const std::string commit =
      repo_.Commit({{"Makefile", "out: in\n\tcp in out\n"}, {"in", "1"}, {"out", "1"}});
  for (const bool fresh : {false, true}) {
    context_.needs_fresh_tree = fresh;
    EXPECT_EQ(ShellInside(Must(CheckOut(commit, SpliceEdit("in"))), "make -s; cat out"), "!1");
    EXPECT_EQ(ShellInside(Must(CheckOut(commit)), "make -q; echo $?"), "0");
  }
}

TEST_F(EditedTrees, LetATestCommitThereAndInANewRepository) {
  const runner::Checkout checkout = Must(CheckOut(repo_.Commit({{"a", "1"}}), SpliceEdit("a")));
  const std::string commit = "git commit --quiet --allow-empty -m Test && git log -1 --format=%an";
  EXPECT_EQ(ShellInside(checkout, commit), "Faultline");
  EXPECT_EQ(ShellInside(checkout, "git init -q -b main /tmp/new && cd /tmp/new && " + commit),
            "Faultline");
}

TEST_F(EditedTrees, IgnoreWhatTheUsersCloneExcludesOnlyOnTheirOwnRunner) {
  const std::string commit = repo_.Commit({{"a", "1"}});
  repo_.Write({{".git/info/exclude", "*.out\n"}});
  const std::string script = "touch run.out; git status --porcelain";
  EXPECT_EQ(ShellInside(Must(CheckOut(commit)), script), "?? run.out");
  options_.dangerously_allow_any_repository = true;
  Restart();
  EXPECT_EQ(ShellInside(Must(CheckOut(commit)), script), "");
}

}  // namespace
}  // namespace faultline::testing
