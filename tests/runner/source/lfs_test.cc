#include "common/ids.h"
#include "runner/source/lfs_server.h"
#include "tests/runner/source/fixture.h"

namespace faultline::testing {
namespace {

using ::testing::Pair;

std::string PointerTo(const std::string& content) {
  return fmt::format("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize {}\n",
                     Sha256(content), content.size());
}

std::string ObjectPath(const std::string& content, const std::string& store = ".git/lfs") {
  const std::string oid = Sha256(content);
  return fmt::format("{}/objects/{}/{}/{}", store, oid.substr(0, 2), oid.substr(2, 2), oid);
}

class LfsTest : public RemoteTest {
 protected:
  LfsTest()
      : commit_(repo_.Commit({{".gitattributes", "*.dat filter=lfs -text\n"},
                              {"order.dat", PointerTo("100")},
                              {"about-lfs.txt", PointerTo("100")},
                              {"fee.py", "1"}})) {}

  void Store(const std::string& content) { repo_.Write({{ObjectPath(content), content}}); }

  void ExpectContent(const std::string& edits = "") {
    const runner::Checkout checkout = Must(CheckOut(commit_, edits));
    EXPECT_THAT(checkout.missing_content, IsEmpty());
    EXPECT_EQ(ShellInside(checkout, "cat order.dat; git status --porcelain"), "100");
  }

  void ExpectMissing(const std::string& reason, const std::string& edits = "") {
    const runner::Checkout checkout = Must(CheckOut(commit_, edits));
    EXPECT_THAT(checkout.missing_content, ElementsAre(Pair("order.dat", HasSubstr(reason))));
    EXPECT_EQ(ShellInside(checkout, "stat -c %s order.dat; git status --porcelain"), "3");
  }

  void ServeBehindALogin() {
    Serve("https");
    repository_.set_url(base_ + "/private" + repo_.path().string());
    context_.clone_login = [] { return runner::Login{"robot", "short-lived"}; };
  }

  std::string commit_;
};

TEST_F(LfsTest, ContentComesFromTheClone) {
  Store("100");
  ExpectContent();
  ExpectContent(PutEdit("fee.py", "2"));
  const runner::Checkout checkout = Must(CheckOut(commit_));
  EXPECT_EQ(Read(checkout, "about-lfs.txt"), PointerTo("100"));
  EXPECT_EQ(ShellInside(checkout, "printf 100 > order.dat; git diff --name-only"), "");
  EXPECT_EQ(ShellInside(checkout, "printf 101 > order.dat; git diff --name-only"), "order.dat");
}

TEST_F(LfsTest, AFixMayChangeAnLfsFile) {
  Store("100");
  Store("99");
  ExpectContent();
  const std::string fix = repo_.Commit({{"order.dat", PointerTo("99")}});
  EXPECT_THAT(Must(Describe(fix)).source_files(), ElementsAre("order.dat"));
  EXPECT_EQ(Read(Must(CheckOut(fix)), "order.dat"), "99");
}

TEST_F(LfsTest, ContentComesFromTheStorageThatALinkedWorkTreeShares) {
  repo_.Git({"worktree", "add", "--quiet", "../linked"});
  repo_.Git({"config", "lfs.storage", "large"});
  repo_.Write({{ObjectPath("100", ".git/large"), "100"}});
  repository_.set_url(repo_.scratch() / "linked");
  ExpectContent();
}

TEST_F(LfsTest, StorageThatTheRunnerMayNotReadIsNotRead) {
  const TempFolder other = Scratch();
  WriteFiles(other.path(), {{ObjectPath("100", "."), "100"}});
  repo_.Git({"config", "lfs.storage", other.path()});
  ExpectMissing("no Git LFS server");
}

TEST_F(LfsTest, AbsentOrDamagedContentIsMissingUntilItIsStored) {
  ExpectMissing("git lfs fetch");
  repo_.Write({{ObjectPath("100"), "999"}});
  ExpectMissing("git lfs fetch", PutEdit("fee.py", "2"));
  const std::string incomplete_variant = Must(CheckOut(commit_)).variant;
  Store("100");
  ExpectContent();
  ExpectContent(PutEdit("fee.py", "2"));
  EXPECT_NE(Must(CheckOut(commit_)).variant, incomplete_variant);
}

TEST_F(LfsTest, ContentThatWouldFillTheCacheIsMissing) {
  options_.cache_bytes = 1 << 20;
  Restart();
  const std::string large(300 << 10, 'x');
  Store("100");
  Store(large);
  const std::string commit = repo_.Commit({{"film.dat", PointerTo(large)}});
  for (const std::string& edits : {std::string(), PutEdit("fee.py", "2")}) {
    const runner::Checkout checkout = Must(CheckOut(commit, edits));
    EXPECT_THAT(checkout.missing_content, ElementsAre(Pair("film.dat", HasSubstr("cache"))));
    EXPECT_EQ(Read(checkout, "order.dat"), "100");
  }
}

TEST_F(LfsTest, ContentComesFromTheServerOnceWithTheTasksLogin) {
  Store("100");
  ServeBehindALogin();
  ExpectContent();
  const std::size_t requests = Fetches();
  Restart();
  ExpectContent(PutEdit("fee.py", "2"));
  EXPECT_EQ(Fetches(), requests);
}

TEST_F(LfsTest, ACloneAsksItsOriginAndWorksWithoutIt) {
  Store("100");
  Serve("https");
  repo_.Git({"clone", "--quiet", ".", "../clone"});
  GitIn(repo_.scratch() / "clone", {"remote", "set-url", "origin", repository_.url()});
  repository_.set_url(repo_.scratch() / "clone");
  repo_.Write({{"../lfs-down", ""}});
  ExpectMissing("503");
  ExpectMissing("503", PutEdit("fee.py", "2"));
  EXPECT_EQ(Fetches(), 1);

  repo_.Write({{"../lfs-down", std::nullopt}});
  Restart();
  ExpectContent();
}

TEST_F(LfsTest, ARemoteRepositorysServerThatIsDownIsAFault) {
  Serve("https");
  repo_.Write({{"../lfs-down", ""}});
  EXPECT_TRUE(absl::IsUnavailable(CheckOut(commit_).status()));
}

TEST_F(LfsTest, ContentThatTheServerLacksOrDamagedIsMissing) {
  Serve("https");
  ExpectMissing("Object does not exist");
  repo_.Write({{ObjectPath("100"), "999"}});
  Restart();
  ExpectMissing("SHA-256");
}

TEST_F(LfsTest, AnotherHostMustBeAllowedAndGetsNoLogin) {
  Store("100");
  ServeBehindALogin();
  repo_.Write({{"../lfs-abroad", ""}});
  ExpectMissing("--allow-repo");
  options_.allowed_repositories.push_back("https://localhost" + base_.substr(base_.rfind(':')));
  Restart();
  ExpectContent();
}

TEST_F(LfsTest, TheServerThatTheRepositoryNamesMustBeAllowed) {
  Store("100");
  Serve("https");
  const std::string other = "https://localhost" + base_.substr(base_.rfind(':'));
  commit_ = repo_.Commit({{".lfsconfig", fmt::format("[lfs]\nurl = {}{}.git/info/lfs\n", other,
                                                     repo_.path().string())}});
  ExpectMissing("may not read " + other);
  EXPECT_THAT(Must(CheckOut(commit_)).declining_errors, SizeIs(1));
}

TEST(LfsEndpoint, FollowsFromTheRepositorysAddress) {
  for (const char* address : {"https://git.invalid/a/b", "https://git.invalid/a/b.git/",
                              "git@git.invalid:a/b.git", "ssh://git@git.invalid:2222/a/b"}) {
    EXPECT_EQ(runner::DefaultLfsEndpoint(Must(git::Address::Parse(address))),
              "https://git.invalid/a/b.git/info/lfs");
  }
}

}  // namespace
}  // namespace faultline::testing
