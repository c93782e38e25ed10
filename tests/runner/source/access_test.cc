#include "tests/runner/source/fixture.h"

namespace faultline::testing {
namespace {

// The runner may read only `allowed_`, and the repository is outside that folder.
class AccessTest : public SourceTest {
 protected:
  AccessTest() : allowed_(repo_.scratch() / "rep") {
    repo_.Commit({});
    Must(MakeFolders(allowed_));
    options_.allowed_repositories = {allowed_};
    Restart();
  }

  absl::Status Open(const std::string& url) {
    repository_.set_url(url);
    return Resolve("HEAD").status();
  }

  fs::path allowed_;
};

TEST_F(AccessTest, OnlyWhatIsInAnAllowedFolderIsRead) {
  repo_.Git({"clone", "--quiet", ".", allowed_ / "shop"});
  EXPECT_TRUE(Open(allowed_ / "shop").ok());
  EXPECT_TRUE(IsBadInput(Open(repo_.path()), "--allow-repo"));

  options_.dangerously_allow_any_repository = true;
  Restart();
  EXPECT_TRUE(Open(repo_.path()).ok());
}

TEST_F(AccessTest, LinksWorkTreesAndAlternatesCannotLeaveAnAllowedFolder) {
  fs::create_directory_symlink(repo_.path(), allowed_ / "link");
  repo_.Git({"worktree", "add", "--quiet", "--detach", allowed_ / "linked"});
  repo_.Git({"clone", "--quiet", "--shared", ".", allowed_ / "borrower"});
  for (const char* indirect_path : {"../repo", "link", "linked", "borrower"}) {
    EXPECT_TRUE(IsBadInput(Open(allowed_ / indirect_path), "--allow-repo")) << indirect_path;
  }
}

TEST_F(AccessTest, ATenantPrefixAllowsEachTenantOnlyItsOwnFolder) {
  options_.allowed_repositories = {allowed_ / "{tenant}"};
  Restart();
  repo_.Git({"clone", "--quiet", ".", allowed_ / "acme/shop"});
  context_.tenant = "acme";
  EXPECT_TRUE(Open(allowed_ / "acme/shop").ok());
  for (const char* other : {"rival", "acm"}) {
    context_.tenant = other;
    EXPECT_TRUE(IsBadInput(Open(allowed_ / "acme/shop"), "may not read"));
  }
}

TEST_F(AccessTest, NothingInTheRunnersOwnFolderIsRead) {
  options_.private_folder = allowed_ / "runner";
  Restart();
  repo_.Git({"clone", "--quiet", ".", allowed_ / "runner/layer"});
  EXPECT_TRUE(IsBadInput(Open(allowed_ / "runner/layer"), "may not read"));
}

TEST_F(AccessTest, TheCacheIsNeverARepository) {
  options_.cache_folder = allowed_ / "cache";
  Restart();
  repo_.Git({"clone", "--quiet", "--bare", ".", options_.cache_folder / "other-tenant"});
  EXPECT_TRUE(IsBadInput(Open(options_.cache_folder / "other-tenant"), "may not read"));
}

}  // namespace
}  // namespace faultline::testing
