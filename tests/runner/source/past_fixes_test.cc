#include "common/clock.h"
#include "tests/runner/source/fixture.h"

namespace faultline::testing {
namespace {

class PastFixesTest : public SourceTest {
 protected:
  PastFixesTest() { Change("Fix nothing, as the root", {"a.py", "test_a.py"}); }

  void Change(const std::string& message, const std::vector<std::string>& paths) {
    Files files;
    for (const std::string& path : paths) files[path] = message;
    repo_.Commit(files, message);
  }

  v1::Fixes List(const std::string& more = "") {
    return Must(Ask("list_fixes {" + more + "}")).fixes();
  }

  std::vector<std::string> Subjects(const std::string& more = "") {
    const v1::Fixes fixes = List(more);
    std::vector<std::string> subjects;
    for (const v1::Commit& commit : fixes.commits()) subjects.push_back(commit.subject());
    return subjects;
  }
};

TEST_F(PastFixesTest, AFixHasAFixMessageAndChangesSourceAndTests) {
  Change("Fix the fee", {"a.py", "test_a.py"});
  Change("Fix without a test", {"a.py", "pytest.ini"});
  Change("Fix the docs", {"README.md", "test_a.py"});
  Change("Add a prefix fixture", {"a.py", "test_a.py"});
  Change("Round up (closes #7)", {"a.py", "test_a.py"});
  repo_.Commit({{"src/lib.rs", "fn a() {}\n#[test]\nfn t() {}\n"}}, "fix(lib): inline");

  EXPECT_THAT(Subjects(), ElementsAre("fix(lib): inline", "Round up (closes #7)", "Fix the fee"));
  EXPECT_THAT(Subjects("any_message: true"), SizeIs(4));
  EXPECT_EQ(List().examined(), 6);
  EXPECT_TRUE(List("limit: 2").more());
  EXPECT_FALSE(List("limit: 3").more());
  EXPECT_THAT(Subjects(fmt::format("since {{ seconds: {} }}",
                                   absl::ToUnixSeconds(Now().wall + absl::Hours(1)))),
              IsEmpty());
}

TEST_F(PastFixesTest, AMergedBranchIsOneFix) {
  repo_.Git({"switch", "--quiet", "--create", "patch-1"});
  Change("Test the fee", {"test_a.py"});
  Change("Fix the fee", {"a.py"});
  repo_.Git({"switch", "--quiet", "main"});
  repo_.Git({"merge", "--quiet", "--no-ff", "--message", "Merge patch-1", "patch-1"});
  EXPECT_THAT(Subjects(), ElementsAre("Merge patch-1"));
}

TEST_F(PastFixesTest, AShallowCloneSaysWhereItEnds) {
  Change("Fix one", {"a.py", "test_a.py"});
  Change("Fix two", {"a.py", "test_a.py"});
  const fs::path clone = repo_.scratch() / "shallow";
  repo_.Git({"clone", "--quiet", "--depth", "2", "file://" + repo_.path().string(), clone});
  repository_.set_url(clone);
  EXPECT_THAT(Subjects(), ElementsAre("Fix two"));
  EXPECT_THAT(List().warnings(), ElementsAre(HasSubstr("git fetch --unshallow")));
}

}  // namespace
}  // namespace faultline::testing
