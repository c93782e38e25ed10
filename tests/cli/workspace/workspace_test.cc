#include "cli/workspace/workspace.h"

#include "runner/git/packs.h"
#include "tests/support/git_repo.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using cli::Workspace;

TEST(Workspace, IsFoundFromASubfolder) {
  const GitRepo repo;
  const std::string commit = repo.Commit({{"src/a", "1"}});
  repo.Git({"remote", "add", "origin", "https://me:secret@git.example/shop.git"});

  const Workspace workspace = Must(Workspace::Open(repo.path() / "src"));
  EXPECT_EQ(workspace.root(), repo.path());
  EXPECT_FALSE(workspace.bare());
  EXPECT_EQ(workspace.origin_url(), "https://git.example/shop.git");
  EXPECT_EQ(Must(workspace.Resolve("HEAD")), commit);
  EXPECT_TRUE(IsBadInput(workspace.Resolve("mian").status(), "mian"));
  EXPECT_TRUE(IsBadInput(Workspace::Open(repo.scratch()).status(), "no git repository"));
}

TEST(Workspace, PacksJustWhatOriginLacksEvenInAShallowClone) {
  const GitRepo origin;
  origin.Commit({});
  const std::string pushed = origin.Commit({{"src/a", "1"}, {"src/b", "2"}, {"docs/c", "3"}});
  const fs::path clone = origin.scratch() / "clone";
  origin.Git({"clone", "--quiet", "--depth=1", "file://" + origin.path().string(), clone});
  WriteFiles(clone, {{"src/a", "changed"}});
  GitIn(clone, {"commit", "--quiet", "--all", "--message=Unpushed"});

  const Workspace workspace = Must(Workspace::Open(clone));
  EXPECT_EQ(Must(workspace.PackUnpushed({pushed})), "");
  const std::string unpushed = Must(workspace.Resolve("HEAD"));
  Must(git::StorePack(Must(workspace.PackUnpushed({unpushed})), origin.path() / ".git/objects"));
  EXPECT_EQ(origin.Git({"show", unpushed + ":src/a"}), "changed");
  // The pack has four objects: the commit, the root tree, src and the file.
  EXPECT_THAT(origin.Git({"count-objects", "--verbose"}), HasSubstr("in-pack: 4\n"));
}

}  // namespace
}  // namespace faultline::testing
