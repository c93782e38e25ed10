#include "runner/git/git_folder.h"
#include "tests/runner/execution/executor_harness.h"

namespace faultline::testing {
namespace {

class WorkingCopy : public WithAndWithoutOverlays {
 protected:
  WorkingCopy() {
    harness.options.working_copy = harness.repo.path();
    harness.repo.Commit({{".gitignore", "node_modules\ndist/\n.tox\n*.so\n__pycache__\n"},
                         {"src/fee.js", "working copy\n"},
                         {"tests/fixture/pyvenv.cfg", "tracked\n"}});
  }

  std::string FilesSeen(const Files& tree, const std::string& fields = "") {
    return harness.Output(harness.Tree(tree), "find . -type f | sort | xargs", fields);
  }
};

TEST_P(WorkingCopy, TheTreeIsMountedAtItsPathWithoutItsFiles) {
  harness.repo.Write({{"untracked", ""}, {"dist/fee.js", ""}, {"src/__pycache__/fee.pyc", ""}});
  EXPECT_EQ(harness.Output(harness.Tree({{"src/fee.js", "tree\n"}}),
                           "pwd; find . -type f; cat src/*; ls .."),
            harness.repo.path().string() + "\n./src/fee.js\ntree\n" +
                harness.repo.path().filename().string() + "\n");
}

TEST_P(WorkingCopy, DependencyFoldersAreBorrowedAtAnyDepthButNotFromBuildOutput) {
  harness.repo.Write({{"node_modules/a/index.js", ""},
                      {"node_modules/.cache/compiled.js", ""},
                      {"packages/ui/node_modules/b.js", ""},
                      {"api/env/pyvenv.cfg", ""},
                      {".tox/py3/pyvenv.cfg", ""},
                      {"dist/node_modules/fee.js", ""}});
  EXPECT_EQ(FilesSeen({}),
            "./.tox/py3/pyvenv.cfg ./api/env/pyvenv.cfg ./node_modules/a/index.js "
            "./packages/ui/node_modules/b.js\n");
}

TEST_P(WorkingCopy, BorrowedPathsDoNotAppearInGitStatus) {
  harness.repo.Write({{"node_modules/a.js", ""}, {"an [odd] env/pyvenv.cfg", ""}});
  const std::string status =
      fmt::format("git init -q -b main && git -c core.excludesFile={} status --porcelain",
                  git::kExcludesInside);
  EXPECT_EQ(harness.Output(harness.Tree({{"own", ""}}), status), "?? own\n");
}

TEST_P(WorkingCopy, IsNeverChangedByARunOrABuild) {
  harness.repo.Write({{"node_modules/a.js", "mine\n"}});
  const std::string build = "project { build { script: 'echo built >> node_modules/a.js' } }";
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(
        harness.Output(harness.Tree({}), "cat node_modules/a.js; rm node_modules/a.js", build),
        ::testing::EndsWith("mine\nbuilt\n"));
  }
  EXPECT_EQ(Must(ReadFile(harness.repo.path() / "node_modules/a.js")), "mine\n");

  harness.repo.Write({{"node_modules/a.js", "upgraded\n"}});
  harness.Start();
  EXPECT_THAT(harness.Output(harness.Tree({}), "cat node_modules/a.js", build),
              ::testing::EndsWith("upgraded\nbuilt\n"));
}

TEST_P(WorkingCopy, AWorkspaceLinkLeadsIntoTheTree) {
  Must(MakeFolders(harness.repo.path() / "node_modules"));
  fs::create_symlink("../src", harness.repo.path() / "node_modules/fee");
  EXPECT_EQ(harness.Output(harness.Tree({{"src/fee.js", "tree\n"}}), "cat node_modules/fee/fee.js"),
            "tree\n");
}

TEST_P(WorkingCopy, NothingIsBorrowedWhereTheTreeHasThePathOrALink) {
  harness.repo.Write({{"node_modules/lent.js", ""}, {"ui/node_modules/lent.js", ""}});
  const runner::Checkout tree = harness.Tree({{"node_modules/own.js", ""}});
  fs::create_symlink("/tmp", tree.files.Root().on_host() / "ui");
  EXPECT_EQ(harness.Output(tree, "ls node_modules; readlink ui; test ! -e /tmp/node_modules"),
            "own.js\n/tmp\n");
}

TEST_P(WorkingCopy, APathThatALayerRemovedIsBorrowed) {
  harness.repo.Write({{"node_modules/lent.js", ""}, {"native.so", "lent"}});
  const runner::Checkout tree =
      harness.Changed(harness.Tree({{"node_modules/own.js", ""}, {"native.so", "own"}}),
                      {{"node_modules", std::nullopt}, {"native.so", std::nullopt}});
  EXPECT_EQ(
      harness.Output(tree, "ls node_modules; cat *.so", "project { include_ignored: 'native.so' }"),
      "lent.js\nlent");
}

TEST_P(WorkingCopy, OtherIgnoredPathsAreBorrowedOnlyIfListed) {
  harness.repo.Write({{"dist/fee.js", ""},
                      {"src/native.so", ""},
                      {"src/untracked.js", ""},
                      {"src/__pycache__/fee.pyc", ""}});
  EXPECT_EQ(FilesSeen({}, "project { include_ignored: ['dist/', 'src', 'missing'] }"),
            "./dist/fee.js ./src/native.so\n");
}

TEST_P(WorkingCopy, AListedPathMayNotLeadOutside) {
  fs::create_symlink("..", harness.repo.path() / "up");
  for (const std::string path : {"../cache", "/etc", "up/cache"}) {
    EXPECT_TRUE(IsBadInput(
        harness.TryRun(harness.Tree({}), "true", "project { include_ignored: '" + path + "' }")
            .status(),
        path));
  }
}

TEST_P(WorkingCopy, AVirtualenvComesWithItsInterpreterAndWithoutItsCredentials) {
  WriteProgram(harness.home / "python-3/bin/python3", "echo interpreter");
  harness.repo.Write(
      {{".venv/pyvenv.cfg", ""}, {".venv/pip.conf", "password"}, {".venv/bin/x", ""}});
  fs::create_symlink(harness.home / "python-3/bin/python3",
                     harness.repo.path() / ".venv/bin/python");
  EXPECT_EQ(harness.Output(harness.Tree({}), ".venv/bin/python; cat .venv/pip.conf"),
            "interpreter\n");
}

INSTANTIATE_TEST_SUITE_P(, WorkingCopy, ::testing::Bool(), WorkingCopy::Name);

}  // namespace
}  // namespace faultline::testing
