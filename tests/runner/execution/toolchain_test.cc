#include "tests/runner/execution/executor_harness.h"

namespace faultline::testing {
namespace {

class Toolchain : public ::testing::Test {
 protected:
  Toolchain() {
    WriteFiles(harness.home, {{".ssh/id_ed25519", "secret"}, {"notes.txt", "secret"}});
  }

  void PutOnPath(const fs::path& folder) {
    harness.options.host_env["PATH"].insert(0, folder.string() + ":");
  }

  // Returns the script's output, and checks that no secret is readable in either home folder.
  std::string Output(const std::string& script, const Files& tree = {}) {
    return harness.Output(harness.Tree(tree), fmt::format("{} && ! grep -rs secret ~ {}", script,
                                                          harness.home.string()));
  }

  ExecutorHarness harness;
  const fs::path& home = harness.home;
};

TEST_F(Toolchain, AVersionManagerComesWithItsVersions) {
  WriteProgram(home / ".pyenv/shims/tool",
               "exec $(dirname $0)/../versions/$PYENV_VERSION/bin/tool");
  WriteProgram(home / ".pyenv/versions/3.12/bin/tool", "echo 3.12");
  WriteFiles(home, {{".pyenv/versions/3.12/pip.conf", "secret"}});
  harness.options.host_env["PYENV_VERSION"] = "3.12";
  PutOnPath(home / ".pyenv/shims");
  EXPECT_EQ(Output("tool"), "3.12\n");
}

TEST_F(Toolchain, PyenvDoesNotRehashAfterPip) {
  WriteProgram(home / ".pyenv/shims/pip", ". $(dirname $0)/../pyenv.d/exec/pip-rehash.bash");
  WriteFiles(home / ".pyenv", {{"versions/3.12/x", ""}, {"pyenv.d/exec/pip-rehash.bash", "false"}});
  PutOnPath(home / ".pyenv/shims");
  EXPECT_EQ(Output("pip install"), "");
}

TEST_F(Toolchain, AnInstallationComesWithItsLibraries) {
  const fs::path node = home / ".nvm/versions/node/v22";
  WriteProgram(node / "bin/tool", "cat $(dirname $0)/../lib/library");
  WriteFiles(node, {{"lib/library", "library\n"}, {"etc/npmrc", "secret"}});
  WriteProgram(home / "conda/bin/other", "cat $(dirname $0)/../ssl/cert");
  WriteFiles(home / "conda",
             {{"conda-meta/history", ""}, {"ssl/cert", "cert\n"}, {".condarc", "secret"}});
  PutOnPath(node / "bin");
  PutOnPath(home / "conda/bin");
  EXPECT_EQ(Output("tool && other"), "library\ncert\n");
}

TEST_F(Toolchain, LinksAndInterpretersAreFollowedButApplicationDataStaysOut) {
  const fs::path venv = home / ".local/share/pipx/venvs/poetry";
  WriteProgram(home / "python/bin/python3", "echo ran");
  WriteFiles(
      home,
      {{".local/share/keyrings/login", "secret"}, {".local/bin/x", ""}, {".local/lib/x", ""}});
  WriteFiles(venv,
             {{"pyvenv.cfg", ""}, {"bin/poetry", "#!" + (venv / "bin/python").string() + "\n"}});
  fs::permissions(venv / "bin/poetry", fs::perms::owner_all);
  fs::create_symlink(home / "python/bin/python3", venv / "bin/python");
  fs::create_symlink("../share/pipx/venvs/poetry/bin/poetry", home / ".local/bin/poetry");
  PutOnPath(home / ".local/bin");
  EXPECT_EQ(Output("poetry"), "ran\n");
}

TEST_F(Toolchain, ANodeProgramComesWithThePackagesBesideIt) {
  const fs::path modules = home / "tools/node_modules";
  WriteProgram(modules / "tool/cli", fmt::format("cat {}/helper/index.js", modules.string()));
  WriteFiles(home / "tools", {{"node_modules/helper/index.js", "helper\n"}, {".npmrc", "secret"}});
  Must(MakeFolders(modules / ".bin"));
  fs::create_symlink("../tool/cli", modules / ".bin/tool");
  PutOnPath(modules / ".bin");
  EXPECT_EQ(Output("tool"), "helper\n");
}

TEST_F(Toolchain, AFolderOfOtherFilesOnPathGivesOnlyItsPrograms) {
  WriteProgram(home / "tool", "echo home");
  WriteProgram(home / "Downloads/other", "echo downloads");
  WriteProgram(home / "bin/third", "echo bin");
  WriteFiles(home, {{"Downloads/letter", "secret"}, {"lib/diary", "secret"}});
  for (const char* folder : {"", "Downloads", "bin"}) PutOnPath(home / folder);
  EXPECT_EQ(Output("tool && other && third"), "home\ndownloads\nbin\n");
}

TEST_F(Toolchain, PackageCachesComeWithoutCredentialsAndAreNeverChanged) {
  WriteFiles(home, {{".cargo/registry/crate", "crate\n"},
                    {".cargo/credentials.toml", "secret"},
                    {".rustup/settings.toml", "stable\n"},
                    {"go/pkg/mod/module", "module\n"},
                    {"go/src/project", "secret"}});
  WriteProgram(home / ".cargo/bin/tool", "cat $RUSTUP_HOME/settings.toml");
  PutOnPath(home / ".cargo/bin");
  EXPECT_EQ(Output("tool && cat ~/.cargo/registry/* ~/go/pkg/mod/* && "
                   "{ rm -f ~/.cargo/registry/* ~/go/pkg/mod/* 2>/dev/null; true; }",
                   {{"Cargo.toml", ""}}),
            "stable\ncrate\nmodule\n");
  EXPECT_TRUE(Exists(home / ".cargo/registry/crate"));
  EXPECT_TRUE(Exists(home / "go/pkg/mod/module"));
}

TEST_F(Toolchain, TheSystemComesWithItsAlternativesAndNoOtherSettings) {
  EXPECT_EQ(Output("awk 'BEGIN { print 1 }' && test ! -e /etc/shadow -a ! -e /etc/apt"), "1\n");
}

TEST_F(Toolchain, AProgramNamedByItsPathIsShownOnlyToTheUsersOwnJobs) {
  WriteProgram(home / "envs/shop/bin/tool", "cat $(dirname $0)/../lib/package");
  WriteFiles(home, {{"envs/shop/lib/package", "package\n"}});
  v1::RunTask task;
  task.mutable_command()->add_argv(home / "envs/shop/bin/tool");
  EXPECT_EQ(Must(harness.TryRun(harness.Tree({}), task)).result.cause(), v1::CAUSE_TOOL_MISSING);

  harness.options.working_copy = harness.repo.path();
  harness.Start();
  EXPECT_EQ(Must(harness.TryRun(harness.Tree({}), task)).log, "package\n");
}

TEST_F(Toolchain, ANamedToolchainReplacesTheHostsSystem) {
  const fs::path root = home / "image";
  WriteFiles(home, {{"tool.c", "int puts(const char*); int main() { return puts(\"image\") < 0; }"},
                    {"image/usr/bin/x", ""}});
  ASSERT_EQ(
      Must(RunAndCapture({.argv = {"gcc", "-static", home / "tool.c", "-o", root / "usr/bin/tool"},
                          .env = CurrentEnvironment()},
                         absl::Minutes(2)))
          .exit_code,
      0);
  fs::create_symlink("/usr/bin", root / "bin");
  harness.options.toolchains = {{"tiny", root}};

  const auto run = [&](const std::string& toolchain, const std::string& program) {
    return harness.TryRun(
        harness.Tree({}),
        Parse<v1::RunTask>(fmt::format("project {{ toolchain: '{}' }} command {{ argv: '{}' }}",
                                       toolchain, program)));
  };
  EXPECT_EQ(Must(run("tiny", "/bin/tool")).log, "image\n");
  EXPECT_EQ(Must(run("tiny", "true")).result.cause(), v1::CAUSE_TOOL_MISSING);
  EXPECT_TRUE(
      IsBadInput(run("tinny", "tool").status(), "no toolchain named tinny. It offers tiny"));
}

}  // namespace
}  // namespace faultline::testing
