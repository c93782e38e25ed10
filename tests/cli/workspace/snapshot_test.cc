#include "cli/workspace/snapshot.h"

#include "common/ids.h"
#include "runner/git/packs.h"
#include "tests/support/git_repo.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

class SnapshotTest : public ::testing::Test {
 protected:
  // Takes a snapshot, and adds its pack to the repository.
  cli::Snapshot Take(const fs::path& folder, const std::set<fs::path>& needed = {}) {
    cli::Snapshot snapshot = Must(cli::TakeSnapshot(folder, needed));
    if (!snapshot.pack.empty()) Must(git::StorePack(snapshot.pack, repo_.path() / ".git/objects"));
    return snapshot;
  }

  std::string FilesOf(const cli::Snapshot& snapshot) {
    return repo_.Git({"ls-tree", "-r", "--name-only", snapshot.commit});
  }

  GitRepo repo_;
};

TEST_F(SnapshotTest, ACleanTreeGivesItsOwnCommit) {
  const std::string head = repo_.Commit({{"a", "1"}});
  const cli::Snapshot snapshot = Take(repo_.path(), {repo_.path() / "a"});
  EXPECT_EQ(snapshot.commit, head);
  EXPECT_THAT(snapshot.pack, IsEmpty());
}

TEST_F(SnapshotTest, HoldsWhatGitWouldCommit) {
  repo_.Commit({{".gitignore", "*.log\n"},
                {"src/edited", "1"},
                {"deleted", "1"},
                {"run.sh", "1"},
                {"linked/a", "1"},
                {"turns", "1"}});
  repo_.Write({{"staged", "1"}, {"turns", std::nullopt}, {"linked", std::nullopt}});
  repo_.Git({"add", "staged"});
  repo_.Write({{"src/edited", "2"},
               {"deleted", std::nullopt},
               {"new/deep/file", "2"},
               {"turns/a", "2"},
               {"ignored.log", "2"},
               {"../outside/a", "2"}});
  fs::permissions(repo_.path() / "run.sh", fs::perms::owner_exec, fs::perm_options::add);
  fs::create_directory_symlink("../outside", repo_.path() / "linked");

  const std::string index = Must(ReadFile(repo_.path() / ".git/index"));
  const cli::Snapshot snapshot = Take(repo_.path() / "src");
  EXPECT_EQ(Must(ReadFile(repo_.path() / ".git/index")), index);
  EXPECT_EQ(snapshot.root, repo_.path());
  EXPECT_EQ(repo_.Git({"diff", "--name-status", snapshot.commit, repo_.Commit({})}), "");
}

TEST_F(SnapshotTest, WhatASparseCheckoutLeavesOutIsNotDeleted) {
  repo_.Commit({{"top", "1"}, {"a/b/c/in", "1"}, {"a/in", "1"}, {"a/x/out", "1"}, {"z/out", "1"}});
  for (const char* index : {"--no-sparse-index", "--sparse-index"}) {
    repo_.Git({"sparse-checkout", "set", "--cone", index, "a/b"});
    repo_.Write({{"top", std::nullopt}, {"a/b/c/in", std::nullopt}, {"a/in", std::nullopt}});
    EXPECT_EQ(FilesOf(Take(repo_.path())), "a/x/out\nz/out") << index;
  }
}

TEST_F(SnapshotTest, AFileInLfsIsAChangeOnlyIfItsContentIsNew) {
  const std::string head = repo_.Commit(
      {{".gitattributes", "*.dat filter=lfs\n"},
       {"a.dat", fmt::format("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 3\n",
                             Sha256("100"))}});
  repo_.Write({{"a.dat", "100"}});
  EXPECT_EQ(Take(repo_.path()).commit, head);
  repo_.Write({{"a.dat", "101"}});
  EXPECT_EQ(repo_.Git({"show", Take(repo_.path()).commit + ":a.dat"}), "101");
}

TEST_F(SnapshotTest, NeededFilesAreTakenByteForByte) {
  repo_.Commit({{".gitattributes", "a text eol=crlf\n"}, {".gitignore", "b\n"}, {"a", "1\r\n2"}});
  repo_.Write({{"b", "generated"}});
  const cli::Snapshot snapshot = Take(repo_.path(), {repo_.path() / "a", repo_.path() / "b"});
  EXPECT_EQ(repo_.Git({"cat-file", "blob", snapshot.commit + ":a"}), "1\r\n2");
  EXPECT_EQ(repo_.Git({"cat-file", "blob", snapshot.commit + ":b"}), "generated");
}

TEST_F(SnapshotTest, CapturesAFolderThatNoRepositoryTracks) {
  repo_.Commit({{".gitignore", "ignored\n"}});
  for (const fs::path& folder : {repo_.scratch() / "plain", repo_.path() / "ignored"}) {
    WriteFiles(folder, {{"src/a", "1"},
                        {".gitignore", "*.log"},
                        {"a.log", ""},
                        {"node_modules/b", ""},
                        {"env/pyvenv.cfg", ""},
                        {"env/lib/c", ""}});
    const cli::Snapshot snapshot = Take(folder);
    EXPECT_EQ(snapshot.root, folder);
    EXPECT_THAT(snapshot.head, IsEmpty());
    EXPECT_EQ(FilesOf(snapshot), ".gitignore\nsrc/a");
    EXPECT_FALSE(Exists(folder / ".git"));
  }
}

TEST_F(SnapshotTest, CapturesARepositoryWithNoCommit) {
  repo_.Write({{"a", "1"}});
  EXPECT_EQ(FilesOf(Take(repo_.path())), "a");
}

TEST_F(SnapshotTest, CapturesARepositoryWithASplitIndex) {
  repo_.Commit({{"a", "1"}, {"b", "1"}});
  repo_.Git({"update-index", "--split-index"});
  repo_.Write({{"b", std::nullopt}, {"c", "1"}});
  EXPECT_EQ(FilesOf(Take(repo_.path())), "a\nc");
}

TEST_F(SnapshotTest, HoldsASubmodulesCommitButNotItsFiles) {
  const GitRepo library;
  library.Commit({{"a", "1"}});
  repo_.Git({"-c", "protocol.file.allow=always", "submodule", "add", library.path(), "lib"});
  repo_.Commit({});
  GitIn(repo_.path() / "lib", {"commit", "--quiet", "--allow-empty", "--message=Move on"});

  const cli::Snapshot snapshot = Take(repo_.path(), {repo_.path() / "lib/a"});
  EXPECT_THAT(snapshot.missing, ElementsAre(repo_.path() / "lib/a"));
  EXPECT_EQ(repo_.Git({"rev-parse", snapshot.commit + ":lib"}),
            GitIn(repo_.path() / "lib", {"rev-parse", "HEAD"}));
}

TEST_F(SnapshotTest, LargeFilesAreLeftOutIfUntrackedAndRefusedIfNot) {
  repo_.Commit({{"tracked", "1"}});
  repo_.Write({{"dump", ""}});
  fs::resize_file(repo_.path() / "dump", 1 << 30);
  EXPECT_THAT(Take(repo_.path()).warnings, ElementsAre(HasSubstr("dump")));
  fs::resize_file(repo_.path() / "tracked", 1 << 30);
  EXPECT_TRUE(IsBadInput(cli::TakeSnapshot(repo_.path(), {}).status(), "largest are tracked"));
}

}  // namespace
}  // namespace faultline::testing
