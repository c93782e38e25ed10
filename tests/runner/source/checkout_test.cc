#include <thread>

#include "common/process.h"
#include "tests/runner/source/fixture.h"

namespace faultline::testing {
namespace {

using namespace std::string_literals;
using CheckoutTest = SourceTest;

std::map<fs::path, fs::file_time_type> WriteTimes(const fs::path& folder) {
  std::map<fs::path, fs::file_time_type> times;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    times[entry] = entry.last_write_time();
  }
  return times;
}

TEST_F(CheckoutTest, KeepsBytesModesAndLinks) {
  const std::string bytes = "caf\xe9\r\n$Id$\n\0\xff"s;
  repo_.Commit({{"caf\xe9.dat", bytes}, {"run.sh", "true\n"}});
  fs::permissions(repo_.path() / "run.sh", fs::perms::owner_exec, fs::perm_options::add);
  fs::create_symlink("../elsewhere", repo_.path() / "link");
  repo_.Commit({});

  const runner::Checkout checkout = Must(CheckOut(repo_.Git({"rev-parse", "HEAD"})));
  EXPECT_EQ(checkout.tree_id, repo_.Git({"rev-parse", "HEAD^{tree}"}));
  EXPECT_EQ(Read(checkout, "caf\xe9.dat"), bytes);
  EXPECT_EQ(Read(checkout, "run.sh"), "true\n");
  EXPECT_EQ(access(OnHost(checkout, "run.sh").c_str(), X_OK), 0);
  EXPECT_EQ(fs::read_symlink(OnHost(checkout, "link")), "../elsewhere");
  EXPECT_EQ(GitInside(checkout, "status --porcelain"), "");
}

TEST_F(CheckoutTest, GitWorksInsideAndHasNoCredentials) {
  repo_.Commit({{"a", "1"}});
  repo_.Git({"tag", "--annotate", "--message=One", "v1"});
  repo_.Git({"remote", "add", "origin", "https://user:secret@example.invalid/shop.git"});
  const std::string commit = repo_.Commit({{"a", "2"}});
  const runner::Checkout checkout = Must(
      CheckOut(commit, "edits { put_file { path: 'new/b' digest: '" + Upload("3\n") + "' } }"));

  EXPECT_THAT(GitInside(checkout, "describe"), ::testing::StartsWith("v1-1-g"));
  EXPECT_EQ(GitInside(checkout, "ls-files"), "a\nnew/b");
  EXPECT_EQ(GitInside(checkout, "status --porcelain"), "");
  EXPECT_EQ(GitInside(checkout, "show :new/b"), "3");
  EXPECT_THAT(GitInside(checkout, "config --list"), Not(HasSubstr("secret")));

  repo_.Git({"tag", "--annotate", "--message=Two", "v2"});
  EXPECT_EQ(GitInside(Must(CheckOut(commit)), "describe"), "v2");
}

TEST_F(CheckoutTest, NothingInTheUsersRepositoryIsTouched) {
  const std::string first = repo_.Commit({{"dir/a", "1"}});
  const std::string second = repo_.Commit({{"dir/a", "2"}});
  for (const auto& [path, time] : WriteTimes(repo_.path())) {
    fs::last_write_time(path, time - std::chrono::hours(1));
  }
  const auto times = WriteTimes(repo_.path());

  Must(Describe("HEAD"));
  Must(CheckOut(first, "edits { splice { path: 'dir/a' old_text: '1' new_text: '2' } }"));
  Must(CheckOut(second, "edits { splice { path: 'dir/a' old_text: '2' new_text: '3' } }"));
  EXPECT_EQ(WriteTimes(repo_.path()), times);
}

TEST_F(CheckoutTest, ThreadsShareOneCheckoutAndTenantsDoNot) {
  const std::string commit = repo_.Commit({{"a", "1"}});
  std::vector<fs::path> folders(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(folders.size());
    for (fs::path& folder : folders) {
      threads.emplace_back([&] { folder = OnHost(Must(CheckOut(commit)), ""); });
    }
  }
  EXPECT_THAT(folders, ::testing::Each(folders.front()));
  context_.tenant = "other";
  EXPECT_NE(OnHost(Must(CheckOut(commit)), ""), folders.front());
}

TEST_F(CheckoutTest, TheCacheMayBeDeletedBetweenRuns) {
  const std::string commit = repo_.Commit({{"a", "1"}});
  Must(CheckOut(commit));
  Must(RemoveTree(options_.cache_folder));
  EXPECT_EQ(Read(Must(CheckOut(commit)), "a"), "1");
}

TEST_F(CheckoutTest, ATreeMayBeMadeOfUploadsAlone) {
  repository_.clear_url();
  const runner::Checkout checkout =
      Must(CheckOut("", "edits { put_file { path: 'a/b' digest: '" + Upload("1") + "' } }"));
  EXPECT_EQ(Read(checkout, "a/b"), "1");
  EXPECT_EQ(GitInside(checkout, "ls-files"), "a/b");
}

TEST_F(CheckoutTest, UploadedPacksAddCommits) {
  repo_.Commit({{"a", "1"}});
  const fs::path clone = repo_.scratch() / "clone";
  repo_.Git({"clone", "--quiet", ".", clone});
  WriteFiles(clone, {{"a", "2"}});
  GitIn(clone, {"commit", "--quiet", "--all", "--message=Unpushed"});
  const std::string unpushed = GitIn(clone, {"rev-parse", "HEAD"});
  EXPECT_TRUE(IsBadInput(CheckOut(unpushed).status(), unpushed));

  const ProcessSpec pack = {
      .argv = {"sh", "-c", "echo origin/main..HEAD | git pack-objects --revs --stdout"},
      .env = {{"PATH", GetEnv("PATH")}},
      .directory = clone};
  repository_.add_packs(Upload(Must(RunAndCapture(pack, absl::Minutes(1))).out));
  const runner::Checkout checkout = Must(CheckOut(unpushed));
  EXPECT_EQ(Read(checkout, "a"), "2");
  EXPECT_EQ(GitInside(checkout, "rev-list --count HEAD"), "2");

  repository_.add_packs(Upload("PACK, or so it says"));
  EXPECT_TRUE(IsBadInput(CheckOut(unpushed).status(), "pack"));
}

TEST_F(CheckoutTest, ACloneThatBorrowsObjectsWorks) {
  const std::string commit = repo_.Commit({{"a", "1"}});
  repo_.Git({"clone", "--quiet", "--shared", ".", "../clone"});
  repository_.set_url(repo_.scratch() / "clone");
  // Git also tries the host path that the clone's alternates name, and prints a warning.
  EXPECT_EQ(GitInside(Must(CheckOut(commit)), "show HEAD:a 2>/dev/null"), "1");
}

TEST_F(CheckoutTest, ATreeLargerThanTheCacheIsRefused) {
  options_.cache_bytes = 100;
  Restart();
  EXPECT_TRUE(IsBadInput(CheckOut(repo_.Commit({{"a", std::string(101, 'x')}})).status(), "100"));
}

class SubmoduleTest : public SourceTest {
 protected:
  SubmoduleTest() {
    library_.Commit({{"lib.py", "1"}});
    repo_.Git({"-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library_.path(),
               "vendor/lib"});
    repo_.Commit({});
    commit_ = repo_.Commit({{"fee.py", "1"}});
  }

  void UseACloneWithoutTheSubmodule() {
    repo_.Git({"clone", "--quiet", ".", "../clone"});
    repository_.set_url(repo_.scratch() / "clone");
  }

  GitRepo library_;
  std::string commit_;
};

TEST_F(SubmoduleTest, ComesFromTheClonesOwnCopy) {
  const runner::Checkout checkout = Must(CheckOut(commit_));
  EXPECT_EQ(Read(checkout, "vendor/lib/lib.py"), "1");
  EXPECT_EQ(GitInside(checkout, "-C vendor/lib ls-files"), "lib.py");
  EXPECT_EQ(GitInside(checkout, "status --porcelain"), "");
  EXPECT_THAT(checkout.missing_content, IsEmpty());
}

TEST_F(SubmoduleTest, ComesFromItsAddressIfThatIsAllowed) {
  UseACloneWithoutTheSubmodule();
  EXPECT_THAT(Must(CheckOut(commit_)).missing_content,
              ElementsAre(::testing::Pair("vendor/lib", HasSubstr("--allow-repo"))));
  EXPECT_THAT(Must(CheckOut(commit_)).declining_errors, SizeIs(1));
  EXPECT_TRUE(fs::is_empty(OnHost(Must(CheckOut(commit_)), "vendor/lib")));

  options_.allowed_repositories.push_back(library_.path());
  Restart();
  EXPECT_EQ(Read(Must(CheckOut(commit_)), "vendor/lib/lib.py"), "1");
}

TEST_F(SubmoduleTest, AnEditedSubmoduleIsNewerThanItsParentsFiles) {
  const fs::path inner = repo_.path() / "vendor/lib";
  WriteFiles(inner, {{"lib.py", "2"}});
  GitIn(inner, {"commit", "--quiet", "--all", "--message=Mend"});
  const std::string later = repo_.Commit({});
  const std::string newer = "find vendor/lib/lib.py -newer fee.py; git status --porcelain";
  EXPECT_EQ(ShellInside(Must(CheckOut(later)), newer), "");
  const std::string carry =
      fmt::format("edits {{ carry_tests {{ from_commit: '{}' files: 'vendor/lib' }} }}", later);
  EXPECT_EQ(ShellInside(Must(CheckOut(commit_, carry)), newer), "vendor/lib/lib.py");
}

TEST_F(SubmoduleTest, AFixToAnUnavailableSubmoduleIsRefused) {
  GitIn(repo_.path() / "vendor/lib", {"commit", "--quiet", "--allow-empty", "--message=Mend"});
  repo_.Commit({});
  EXPECT_THAT(Must(Describe("HEAD")).source_files(), ElementsAre("vendor/lib"));
  UseACloneWithoutTheSubmodule();
  EXPECT_TRUE(IsBadInput(Describe("HEAD").status(), "git submodule update"));
}

}  // namespace
}  // namespace faultline::testing
