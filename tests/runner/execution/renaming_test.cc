#include "tests/runner/execution/executor_harness.h"

namespace faultline::testing {
namespace {

class Renaming : public WithAndWithoutOverlays {
 protected:
  // Returns a command that calls rename(2). `mv` would hide a failure by copying.
  static std::string Rename(const std::string& from, const std::string& to) {
    return fmt::format("python3 -c 'import os; os.rename(\"{}\", \"{}\")'", from, to);
  }
};

TEST_P(Renaming, AFolderOfTheTreeKeepsItsContentModesAndTimes) {
  const runner::Checkout tree = harness.Changed(
      harness.Tree({{"offers/a", "1"}, {"offers/deep/er/b", "2"}, {"offers/gone", "3"}}),
      {{"offers/deep/c", "4"}, {"offers/gone", std::nullopt}});
  fs::create_symlink("a", tree.files.layers().front() / "offers/link");
  const auto describe = [](const std::string& folder) {
    return fmt::format("(cd {} && find . -printf '%p %m %T@ %l\\n' | sort && grep -r . | sort)",
                       folder);
  };
  const std::string script = fmt::format(
      "set -e; chmod 555 offers/deep; {} >/tmp/first; {}; ls -A; {} | diff /tmp/first -; {}; "
      "{} | diff /tmp/first -; ls -A",
      describe("offers"), Rename("offers", "aside"), describe("aside"), Rename("aside", "offers"),
      describe("offers"));
  EXPECT_EQ(harness.Output(tree, script), "aside\noffers\n");
}

TEST_P(Renaming, CopiesNoOtherFolder) {
  const runner::Checkout tree = harness.Tree({{"a/file", ""}, {"b/file", ""}});
  EXPECT_EQ(
      harness.Output(tree, fmt::format("was=$(stat -c %z b/file); {}; "
                                       "test \"$was\" = \"$(stat -c %z b/file)\" && find * | sort",
                                       Rename("a", "b/a"))),
      "b\nb/a\nb/a/file\nb/file\n");
}

TEST_P(Renaming, AFailedRenameLosesNothing) {
  harness.options.working_copy = harness.repo.path();
  harness.repo.Write({{"ui/node_modules/lent.js", ""}});
  const runner::Checkout tree = harness.Tree({{"ui/a", ""}, {"ui/src/b", ""}, {"ui/z", ""}});
  EXPECT_EQ(
      harness.Output(tree, Rename("ui", "/tmp/ui") + " 2>/dev/null; find . | sort | xargs"),
      ". ./ui ./ui/a ./ui/node_modules ./ui/node_modules/lent.js ./ui/src ./ui/src/b ./ui/z\n");
}

INSTANTIATE_TEST_SUITE_P(, Renaming, ::testing::Bool(), Renaming::Name);

}  // namespace
}  // namespace faultline::testing
