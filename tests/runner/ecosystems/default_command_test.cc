#include "runner/ecosystems/python/default_command.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(DefaultCommand, PrefersTheProjectsEnvironmentAndKeepsItsLink) {
  const TempFolder root = Scratch();
  const fs::path python = root.path() / ".venv/bin/python";
  EXPECT_NE(runner::python::FindPython(root.path()), python);

  Must(MakeFolders(python.parent_path()));
  fs::create_symlink("/usr/bin/python3", python);
  EXPECT_THAT(runner::python::PytestCommand(runner::python::FindPython(root.path())),
              ElementsAre(python, "-m", "pytest"));
}

TEST(DefaultCommand, OnlyAPathIsMadeAbsolute) {
  EXPECT_EQ(runner::python::PytestCommand("python3").front(), "python3");
  EXPECT_EQ(runner::python::PytestCommand("./env/python").front(),
            fs::current_path() / "env/python");
}

}  // namespace
}  // namespace faultline::testing
