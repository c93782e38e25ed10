#include "cli/recipes/placement.h"
#include "tests/support/git_repo.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

constexpr const char* kRecipe = R"({"file": "a.py", "replace": " x ", "test": "t", "note": 1})";

absl::StatusOr<std::vector<cli::Recipe>> ParseFile(const std::string& bytes) {
  return cli::ParseRecipes(bytes, "fees.json");
}

TEST(RecipeFile, HoldsOneRecipeOrAnArray) {
  const std::vector<cli::Recipe> one = Must(ParseFile(kRecipe));
  ASSERT_THAT(one, SizeIs(1));
  EXPECT_EQ(one[0].replace, " x ");
  EXPECT_EQ(one[0].with, "");
  EXPECT_EQ(one[0].label, "fees.json, recipe 1");
  EXPECT_THAT(Must(ParseFile(fmt::format("[{0},\r\n{0}]", kRecipe))), SizeIs(2));
}

TEST(RecipeFile, AcceptsCommonEncodingsAndFormatting) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string(kRecipe)) utf16 += {letter, '\0'};
  EXPECT_EQ(Must(ParseFile(utf16)).at(0).file, "a.py");

  const cli::Recipe typed =
      Must(ParseFile("\xef\xbb\xbf"
                     R"({"file": " a.py ", "replace": "x", "With ": "y", "test": "t "})"))
          .at(0);
  EXPECT_EQ(typed.file, "a.py");
  EXPECT_EQ(typed.with, "y");
  EXPECT_EQ(typed.test, "t");
}

TEST(RecipeFile, MistakesAreNamed) {
  EXPECT_TRUE(IsBadInput(ParseFile(" \n").status(), "fees.json is empty"));
  EXPECT_TRUE(IsBadInput(ParseFile("[{").status(), "fees.json is not valid JSON"));
  EXPECT_TRUE(IsBadInput(ParseFile(R"({"with": "\\a\d"})").status(), R"(line 1 has \d)"));
  EXPECT_TRUE(IsBadInput(ParseFile("[3]").status(), "must be an object"));
  EXPECT_TRUE(IsBadInput(ParseFile(R"({"with": 0})").status(), R"("with" must be text)"));
  EXPECT_TRUE(IsBadInput(ParseFile(fmt::format(R"([{}, {{"file": "a"}}])", kRecipe)).status(),
                         R"(recipe 2: "replace" is missing)"));
}

class PlacementTest : public ::testing::Test {
 protected:
  absl::StatusOr<cli::Placement> Place(const std::string& content, const std::string& replace,
                                       const std::string& file = "src/a.py") {
    WriteFiles(root_, {{"src/a.py", content}});
    return cli::Place({.file = file, .replace = replace, .with = "1\n2"}, root_);
  }

  TempFolder scratch_ = Scratch();
  fs::path root_ = scratch_.path() / "project";
};

TEST_F(PlacementTest, LfMatchesCrlfAndTheFileKeepsItsLineEnds) {
  const cli::Placement placement = Must(Place("a\r\nb\r\nc\r\n", "\nb\nc"));
  EXPECT_EQ(placement.offset, 1);
  EXPECT_EQ(placement.old_text, "\r\nb\r\nc");
  EXPECT_EQ(placement.new_text, "1\r\n2");
  EXPECT_EQ(Must(Place("a\r\nb\nc\n", "b\r\nc")).new_text, "1\n2");
}

TEST_F(PlacementTest, TheTextMustBeThereExactlyOnce) {
  EXPECT_TRUE(IsBadInput(Place("a", "b").status(), "not in src/a.py"));
  EXPECT_TRUE(IsBadInput(Place("b\na\nb", "b").status(), "lines 1 and 3"));
  EXPECT_TRUE(IsBadInput(Place("aaa", "aa").status(), "more than once"));
  EXPECT_TRUE(IsBadInput(Place("1\n2", "1\n2").status(), "the same text"));
}

TEST_F(PlacementTest, APathIsJudgedAfterResolvingLinks) {
  WriteFiles(scratch_.path(), {{"outside.py", "a"}, {"project/src/a.py", "a"}});
  fs::create_symlink("src/a.py", root_ / "inner");
  fs::create_symlink("../outside.py", root_ / "outer");
  for (const char* path : {"inner", "../project/src/a.py", "src\\a.py"}) {
    EXPECT_EQ(Must(Place("a", "a", path)).file, root_ / "src/a.py");
  }
  for (const char* path : {"outer", "../outside.py"}) {
    EXPECT_TRUE(IsBadInput(Place("a", "a", path).status(), "outside the project"));
  }
  EXPECT_TRUE(IsBadInput(Place("a", "a", "gone.py").status(), "no file gone.py"));
}

}  // namespace
}  // namespace faultline::testing
