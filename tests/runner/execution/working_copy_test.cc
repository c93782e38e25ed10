#include "runner/git/git_folder.h"
#include "tests/runner/execution/rig.h"

namespace faultline::testing {
namespace {

class WorkingCopy : public WithAndWithoutOverlays {
 protected:
  WorkingCopy() {
    rig.options.working_copy = rig.repo.path();
    rig.repo.Commit({{".gitignore", "node_modules\ndist/\n.tox\n*.so\n__pycache__\n"},
                     {"src/fee.js", "working copy\n"},
                     {"tests/fixture/pyvenv.cfg", "tracked\n"}});
  }

  std::string FilesSeen(const Files& tree, const std::string& fields = "") {
    return rig.Output(rig.Tree(tree), "find . -type f | sort | xargs", fields);
  }
};

TEST_P(WorkingCopy, GivesTheTreeItsPathAndNoneOfItsFiles) {
  rig.repo.Write({{"untracked", ""}, {"dist/fee.js", ""}, {"src/__pycache__/fee.pyc", ""}});
  EXPECT_EQ(
      rig.Output(rig.Tree({{"src/fee.js", "tree\n"}}), "pwd; find . -type f; cat src/*; ls .."),
      rig.repo.path().string() + "\n./src/fee.js\ntree\n" + rig.repo.path().filename().string() +
          "\n");
}

TEST_P(WorkingCopy, LendsDependencyFoldersAtAnyDepthButNotFromBuildOutput) {
  rig.repo.Write({{"node_modules/a/index.js", ""},
                  {"node_modules/.cache/compiled.js", ""},
                  {"packages/ui/node_modules/b.js", ""},
                  {"api/env/pyvenv.cfg", ""},
                  {".tox/py3/pyvenv.cfg", ""},
                  {"dist/node_modules/fee.js", ""}});
  EXPECT_EQ(FilesSeen({}),
            "./.tox/py3/pyvenv.cfg ./api/env/pyvenv.cfg ./node_modules/a/index.js "
            "./packages/ui/node_modules/b.js\n");
}

TEST_P(WorkingCopy, LendsNothingThatGitWouldShowAsNew) {
  rig.repo.Write({{"node_modules/a.js", ""}, {"an [odd] env/pyvenv.cfg", ""}});
  const std::string status =
      fmt::format("git init -q -b main && git -c core.excludesFile={} status --porcelain",
                  git::kExcludesInside);
  EXPECT_EQ(rig.Output(rig.Tree({{"own", ""}}), status), "?? own\n");
}

TEST_P(WorkingCopy, IsNeverChangedByARunOrABuild) {
  rig.repo.Write({{"node_modules/a.js", "mine\n"}});
  const std::string build = "project { build { script: 'echo built >> node_modules/a.js' } }";
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(rig.Output(rig.Tree({}), "cat node_modules/a.js; rm node_modules/a.js", build),
                ::testing::EndsWith("mine\nbuilt\n"));
  }
  EXPECT_EQ(Must(ReadFile(rig.repo.path() / "node_modules/a.js")), "mine\n");

  rig.repo.Write({{"node_modules/a.js", "upgraded\n"}});
  rig.Start();
  EXPECT_THAT(rig.Output(rig.Tree({}), "cat node_modules/a.js", build),
              ::testing::EndsWith("upgraded\nbuilt\n"));
}

TEST_P(WorkingCopy, AWorkspaceLinkLeadsIntoTheTree) {
  Must(MakeFolders(rig.repo.path() / "node_modules"));
  fs::create_symlink("../src", rig.repo.path() / "node_modules/fee");
  EXPECT_EQ(rig.Output(rig.Tree({{"src/fee.js", "tree\n"}}), "cat node_modules/fee/fee.js"),
            "tree\n");
}

TEST_P(WorkingCopy, LendsNothingWhereTheTreeHasItsOwnOrALink) {
  rig.repo.Write({{"node_modules/lent.js", ""}, {"ui/node_modules/lent.js", ""}});
  const runner::Checkout tree = rig.Tree({{"node_modules/own.js", ""}});
  fs::create_symlink("/tmp", tree.files.Root().on_host() / "ui");
  EXPECT_EQ(rig.Output(tree, "ls node_modules; readlink ui; test ! -e /tmp/node_modules"),
            "own.js\n/tmp\n");
}

TEST_P(WorkingCopy, LendsWhereALayerHasRemovedTheTreesOwn) {
  rig.repo.Write({{"node_modules/lent.js", ""}, {"native.so", "lent"}});
  const runner::Checkout tree =
      rig.Changed(rig.Tree({{"node_modules/own.js", ""}, {"native.so", "own"}}),
                  {{"node_modules", std::nullopt}, {"native.so", std::nullopt}});
  EXPECT_EQ(
      rig.Output(tree, "ls node_modules; cat *.so", "project { include_ignored: 'native.so' }"),
      "lent.js\nlent");
}

TEST_P(WorkingCopy, LendsOtherIgnoredPathsOnlyWhenTheyAreListed) {
  rig.repo.Write({{"dist/fee.js", ""},
                  {"src/native.so", ""},
                  {"src/untracked.js", ""},
                  {"src/__pycache__/fee.pyc", ""}});
  EXPECT_EQ(FilesSeen({}, "project { include_ignored: ['dist/', 'src', 'missing'] }"),
            "./dist/fee.js ./src/native.so\n");
}

TEST_P(WorkingCopy, AListedPathMayNotLeadOutside) {
  fs::create_symlink("..", rig.repo.path() / "up");
  for (const std::string path : {"../cache", "/etc", "up/cache"}) {
    EXPECT_TRUE(IsBadInput(
        rig.TryRun(rig.Tree({}), "true", "project { include_ignored: '" + path + "' }").status(),
        path));
  }
}

TEST_P(WorkingCopy, AVirtualenvComesWithItsInterpreterAndWithoutItsCredentials) {
  WriteProgram(rig.home / "python-3/bin/python3", "echo interpreter");
  rig.repo.Write({{".venv/pyvenv.cfg", ""}, {".venv/pip.conf", "password"}, {".venv/bin/x", ""}});
  fs::create_symlink(rig.home / "python-3/bin/python3", rig.repo.path() / ".venv/bin/python");
  EXPECT_EQ(rig.Output(rig.Tree({}), ".venv/bin/python; cat .venv/pip.conf"), "interpreter\n");
}

INSTANTIATE_TEST_SUITE_P(, WorkingCopy, ::testing::Bool(), WorkingCopy::Name);

}  // namespace
}  // namespace faultline::testing
