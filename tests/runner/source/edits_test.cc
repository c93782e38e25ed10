#include "common/process.h"
#include "tests/runner/source/fixture.h"

namespace faultline::testing {
namespace {

class EditsTest : public SourceTest {
 protected:
  absl::StatusOr<runner::Checkout> Edit(const std::string& commit, const std::string& edit) {
    return CheckOut(commit, "edits {" + edit + "}");
  }

  std::string Put(const std::string& path, const std::string& content, const std::string& more) {
    return fmt::format("put_file {{ path: '{}' digest: '{}' {} }}", path, Upload(content), more);
  }
};

TEST_F(EditsTest, CarryingAddsReplacesAndDeletesAsGitWould) {
  const std::string before = repo_.Commit({{"t/gone/a", "1"}, {"t/same", "1"}, {"t/turns", "1"}});
  repo_.Write({{"t/turns", std::nullopt}});
  const std::string fix =
      repo_.Commit({{"t/gone", std::nullopt}, {"t/same", "2"}, {"t/turns/b", "2"}});
  const std::string files = "' files: ['t/gone/a', 't/same', 't/turns', 't/turns/b'] }";
  EXPECT_EQ(Must(Edit(before, "carry_tests { from_commit: '" + fix + files)).tree_id,
            repo_.Git({"rev-parse", fix + "^{tree}"}));
  EXPECT_EQ(Must(Edit(fix, "carry_tests { from_commit: '" + before + files)).tree_id,
            repo_.Git({"rev-parse", before + "^{tree}"}));
}

TEST_F(EditsTest, OnlyTheTestItemsOfARustFileAreCarried) {
  const std::string fixed = "fn fee() { fixed(); }\n#[test]\nfn boundary() {}\n";
  const std::string before = repo_.Commit({{"src/lib.rs", "fn fee() { buggy(); }\n"}});
  const std::string fix = repo_.Commit({{"src/lib.rs", fixed}});
  for (const std::string& edit :
       {"carry_tests { from_commit: '" + fix + "' inline_test_files: 'src/lib.rs' }",
        Put("src/lib.rs", fixed, "tests_only: true")}) {
    EXPECT_THAT(Read(Must(Edit(before, edit)), "src/lib.rs"),
                AllOf(HasSubstr("buggy"), HasSubstr("boundary"), Not(HasSubstr("fixed"))));
  }
  EXPECT_EQ(Read(Must(Edit(before, Put("tests/a.rs", fixed, "tests_only: true"))), "tests/a.rs"),
            fixed);
}

TEST_F(EditsTest, NoFileCanBePutOutsideTheTree) {
  fs::create_directory_symlink(repo_.scratch(), repo_.path() / "link");
  const std::string commit = repo_.Commit({{"folder/a", "1"}});
  for (const char* path :
       {"../a", "/a", "a//b", ".git/config", "x/.GIT/y", "link/a", "folder", ""}) {
    EXPECT_TRUE(IsBadInput(Edit(commit, Put(path, "1", "")).status(), "")) << path;
  }
}

TEST_F(EditsTest, ASpliceMustMatchExactly) {
  const std::string commit = repo_.Commit({{"a", "x <= y\r\n"}});
  const auto splice = [&](int offset) {
    return Edit(
        commit,
        fmt::format("splice {{ path: 'a' offset: {} old_text: '<=' new_text: '<' }}", offset));
  };
  EXPECT_EQ(Read(Must(splice(2)), "a"), "x < y\r\n");
  EXPECT_TRUE(IsBadInput(splice(1).status(), "byte 1 of a"));
  EXPECT_TRUE(IsBadInput(splice(99).status(), "byte 99 of a"));
}

TEST_F(EditsTest, ASpliceWithoutTextIsTheMutantAtItsOffset) {
  const std::string commit = repo_.Commit({{"a.py", "x <= 41\n"}});
  const auto splice = [&](int offset) {
    return Edit(commit, fmt::format("splice {{ path: 'a.py' offset: {} }}", offset));
  };
  EXPECT_EQ(Read(Must(splice(2)), "a.py"), "x < 41\n");
  EXPECT_EQ(Read(Must(splice(5)), "a.py"), "x <= 42\n");
  EXPECT_TRUE(IsBadInput(splice(0).status(), "byte 0 of a.py"));
}

TEST_F(EditsTest, OnlyAFileThatIsThereCanBeDeleted) {
  const std::string commit = repo_.Commit({{"d/a", "1"}, {"b", "1"}});
  EXPECT_FALSE(Must(Edit(commit, "delete_file { path: 'd/a' }")).files.Find("d").exists());
  EXPECT_TRUE(IsBadInput(Edit(commit, "delete_file { path: 'c' }").status(), "no file c"));
}

TEST_F(EditsTest, NoLanguageLoadsAPoisonedFile) {
  const std::string commit = repo_.Commit({{"a.c", ""}});
  const runner::Checkout sound = Must(CheckOut(commit));
  const runner::Checkout poisoned = Must(Edit(commit, "poison { paths: ['a.c', 'deleted'] }"));
  const auto loads = [](const std::string& loader, const runner::Checkout& checkout) {
    const ProcessSpec spec = {.argv = {"sh", "-c", loader + " a.c"},
                              .env = {{"PATH", GetEnv("PATH")}},
                              .directory = OnHost(checkout, "a.c").parent_path()};
    return Must(RunAndCapture(spec, absl::Minutes(1))).exit_code == 0;
  };
  for (const char* loader : {"/usr/bin/python3", "node", "sh", "bash", "cc -E"}) {
    EXPECT_TRUE(loads(loader, sound)) << loader;
    EXPECT_FALSE(loads(loader, poisoned)) << loader;
  }
  EXPECT_TRUE(IsBadInput(Edit(commit, "poison { paths: 'deleted' }").status(), "deleted"));
}

TEST_F(EditsTest, AManifestIsPoisonedOnlyIfNothingElseIsNamed) {
  const std::string commit = repo_.Commit({{"a.js", "code"}, {"package.json", "{}"}});
  const runner::Checkout both = Must(Edit(commit, "poison { paths: ['a.js', 'package.json'] }"));
  EXPECT_NE(Read(both, "a.js"), "code");
  EXPECT_EQ(Read(both, "package.json"), "{}");
  EXPECT_NE(Read(Must(Edit(commit, "poison { paths: 'package.json' }")), "package.json"), "{}");
}

TEST_F(EditsTest, IsolatingCutsATestModuleDown) {
  const std::string commit =
      repo_.Commit({{"test_a.py", "def test_kept():\n    pass\ndef test_cut():\n    pass\n"}});
  EXPECT_THAT(Read(Must(Edit(commit, "isolate_test { path: 'test_a.py' tests: 'test_kept' }")),
                   "test_a.py"),
              AllOf(HasSubstr("test_kept"), Not(HasSubstr("test_cut"))));
}

}  // namespace
}  // namespace faultline::testing
