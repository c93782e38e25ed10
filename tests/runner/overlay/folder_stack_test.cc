#include "runner/overlay/folder_stack.h"

#include "tests/support/git_repo.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

class FolderStackTest : public ::testing::Test {
 protected:
  // Adds a layer with these files, and returns its folder.
  fs::path Push(const Files& files) {
    fs::path layer = scratch_.path() / std::to_string(stack_.layers().size());
    Must(MakeFolders(layer));
    WriteFiles(layer, files);
    stack_.Push(layer);
    return layer;
  }

  std::string Read(const fs::path& path) const {
    const runner::FolderStack::Item item = stack_.Find(path);
    return item.exists() ? Must(ReadFile(item.on_host())) : "nothing";
  }

  bool WhiteoutsHidePartOf(const Files& files) const {
    const TempFolder beneath = Scratch();
    WriteFiles(beneath.path(), files);
    return stack_.WhiteoutsHidePartOf(beneath.path());
  }

  TempFolder scratch_ = Scratch();
  runner::FolderStack stack_;
};

TEST_F(FolderStackTest, ARecreatedFolderHasNoneOfItsOldFiles) {
  Push({{"folder/old", "1"}, {"kept", "1"}});
  Must(runner::MakeWhiteout(Push({}) / "folder"));
  EXPECT_THAT(Must(stack_.Root().List()), ElementsAre("kept"));
  Push({{"folder/new", "2"}});
  EXPECT_THAT(Must(stack_.Find("folder").List()), ElementsAre("new"));
  EXPECT_EQ(Read("folder/old"), "nothing");
}

TEST_F(FolderStackTest, LinksLeadToTheTopLayersFileAndNeverOutside) {
  const fs::path bottom = Push({{"src/fee", "old"}});
  Must(WriteFile(scratch_.path() / "secret", "secret"));
  fs::create_symlink("src", bottom / "alias");
  fs::create_symlink("../alias/fee", bottom / "src/again");
  fs::create_symlink("../secret", bottom / "up");
  fs::create_symlink(scratch_.path() / "secret", bottom / "absolute");
  fs::create_symlink("loop", bottom / "loop");
  Push({{"src/fee", "new"}});

  EXPECT_EQ(Read("alias/again"), "new");
  for (const char* path : {"up", "absolute", "loop", "../secret", "src/fee/more"}) {
    EXPECT_EQ(Read(path), "nothing") << path;
  }
}

TEST_F(FolderStackTest, DetectsWhiteoutsThatWouldHidePartOfAFolderBeneath) {
  Push({{"src/gone", ""}, {"src/kept", ""}, {"was_a_file", ""}});
  Must(runner::MakeWhiteout(Push({{"src/new", ""}, {"was_a_file/inner", ""}}) / "src/gone"));
  EXPECT_FALSE(WhiteoutsHidePartOf({{"src/kept", ""}, {"src/other", ""}, {"deps/a", ""}}));
  EXPECT_TRUE(WhiteoutsHidePartOf({{"src/gone", ""}}));
  EXPECT_TRUE(WhiteoutsHidePartOf({{"was_a_file/other", ""}}));
}

}  // namespace
}  // namespace faultline::testing
