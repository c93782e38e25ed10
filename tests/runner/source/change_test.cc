#include "tests/runner/source/fixture.h"

namespace faultline::testing {
namespace {

std::string Module(const std::string& rule, const std::string& last = "the end") {
  return "first line\n" + rule + "\nthird line\nfourth line\nfifth line\nsixth line\n" + last +
         "\n";
}

const std::string kTest = Module("def test_fee(): assert fee(100) == 0", "# of the test");

// `main` has a fix in shop/fee.py, and `test_` is the fix's remembered test.
class ChangeTest : public SourceTest {
 protected:
  ChangeTest() {
    test_ = Parse<v1::RememberedTest>(
        "id: '1' source_files: 'shop/fee.py' test_files: 'tests/test_fee.py'");
    test_.set_before_commit(repo_.Commit({{"shop/fee.py", Module("buggy")}}));
    test_.set_fix_commit(
        repo_.Commit({{"shop/fee.py", Module("fixed")}, {"tests/test_fee.py", kTest}}));
  }

  void Branch(const Files& files, const std::string& from = "main") {
    repo_.Git({"switch", "--quiet", "--force-create", "change", from});
    repo_.Commit(files);
    repo_.Git({"switch", "--quiet", "main"});
  }

  absl::StatusOr<v1::Change> DescribeChange(const std::string& more = "") {
    ASSIGN_OR_RETURN(
        const v1::InspectResult answer,
        Ask(fmt::format("describe_change {{ base: 'main' head: 'change' tests {{ {} }} {} }}",
                        test_.ShortDebugString(), more)));
    return answer.change();
  }

  v1::Change Propose(const Files& files) {
    Branch(files);
    return Must(DescribeChange());
  }

  v1::Change::TestImpact ImpactOf(const Files& files) { return Propose(files).impacts(0); }

  absl::StatusOr<runner::Checkout> Merged(const std::string& more = "") {
    return CheckOut("main", "edits { merge_commit { commit: 'change' } } " + more);
  }

  void UseShallowClone(const std::string& depth) {
    const fs::path clone = repo_.scratch() / ("depth-" + depth);
    repo_.Git({"clone", "--quiet", "--bare", "--no-single-branch", "--depth", depth,
               "file://" + repo_.path().string(), clone});
    repository_.set_url(clone);
  }

  v1::RememberedTest test_;
};

TEST_F(ChangeTest, RiskIsHigherCloserToTheFixedLines) {
  repo_.Commit({{"shop/fee.py", "a new top\n" + Module("fixed")}});
  const std::vector<std::tuple<Files, v1::Risk, bool, std::string>> rows = {
      {{{"shop/README.md", "x"}, {"other/a.py", "x"}}, v1::RISK_NONE, false, ":0"},
      {{{"shop/tax.py", "x\n"}}, v1::RISK_SAME_FOLDER, false, "shop/tax.py:1"},
      {{{"shop/fee.py", "a new top\n" + Module("fixed", "x")}},
       v1::RISK_SAME_FILE,
       true,
       "shop/fee.py:8"},
      {{{"shop/fee.py", "1\n2\n3\n" + Module("buggy")}},
       v1::RISK_SAME_LINES,
       true,
       "shop/fee.py:5"},
      {{{"shop/fee.py", std::nullopt}, {"lib/fee.py", "a new top\n" + Module("buggy")}},
       v1::RISK_SAME_LINES,
       true,
       "lib/fee.py:3"},
      {{{"shop/fee.py", std::nullopt}}, v1::RISK_SAME_LINES, true, ":0"},
      {{{"tests/test_fee.py", "x"}}, v1::RISK_NONE, true, ":0"},
      {{{"web/package-lock.json", "{}"}}, v1::RISK_NONE, true, ":0"},
      {{{"docs/requirements.txt", "x"}}, v1::RISK_NONE, false, ":0"},
  };
  for (const auto& [files, risk, relevant, place] : rows) {
    SCOPED_TRACE(files.begin()->first + " at " + place);
    const v1::Change::TestImpact impact = ImpactOf(files);
    EXPECT_EQ(impact.risk(), risk);
    EXPECT_EQ(impact.relevant(), relevant);
    EXPECT_EQ(fmt::format("{}:{}", impact.place().path(), impact.place().first_line()), place);
  }
  EXPECT_TRUE(Must(DescribeChange("all: true")).impacts(0).relevant());
}

TEST_F(ChangeTest, APlaceIsCountedInTheHeadsLines) {
  Branch({{"shop/fee.py", Module("fixed", "x")}});
  repo_.Commit({{"shop/fee.py", "1\n2\n3\n" + Module("fixed")}});
  EXPECT_EQ(Must(DescribeChange()).impacts(0).place().first_line(), 7);
}

TEST_F(ChangeTest, FollowsFilesThatTheBaseHasMoved) {
  repo_.Git({"mv", "shop/fee.py", "shipping.py"});
  repo_.Git({"mv", "tests/test_fee.py", "tests/test_shipping.py"});
  repo_.Commit({});
  const v1::Change::TestImpact impact = ImpactOf({{"shipping.py", Module("buggy")}});
  EXPECT_EQ(impact.risk(), v1::RISK_SAME_LINES);
  EXPECT_EQ(impact.renamed_files().at("tests/test_fee.py"), "tests/test_shipping.py");
  EXPECT_FALSE(ImpactOf({{"elsewhere/a.py", "x"}}).relevant());
}

TEST_F(ChangeTest, AnUntraceableFixedFileMakesEverySourceChangeRelevant) {
  repo_.Commit({{"shop/fee.py", std::nullopt}, {"tests/test_fee.py", std::nullopt}});
  const v1::Change change = Propose({{"elsewhere/a.py", "x"}});
  EXPECT_TRUE(change.impacts(0).relevant());
  EXPECT_THAT(change.impacts(0).missing_files(), ElementsAre("tests/test_fee.py"));
  EXPECT_THAT(change.warnings(),
              ElementsAre(HasSubstr("no file that matches the fixed shop/fee.py")));
  EXPECT_FALSE(ImpactOf({{"README.md", "x"}}).relevant());
}

TEST_F(ChangeTest, ADraftIsMissingUntilTheBaseHasItsChanges) {
  const std::string draft = Module("def test_fee(): assert stronger()", "# of the test");
  v1::PutFile& put = *test_.add_drafts();
  put.set_path("tests/test_fee.py");
  put.set_digest(Upload(draft));
  const Files change = {{"shop/fee.py", Module("buggy")}};

  repo_.Commit({{"tests/test_fee.py", kTest + "# later\n"}});
  EXPECT_THAT(ImpactOf(change).missing_files(), ElementsAre("tests/test_fee.py"));
  repo_.Commit({{"tests/test_fee.py", draft + "# later\n"}});
  EXPECT_THAT(ImpactOf(change).missing_files(), IsEmpty());
}

TEST_F(ChangeTest, ListsAllThatCouldWeakenATestWhateverThePatterns) {
  repo_.Commit({{"faultline.toml", "[test]\nfiles = ['tests/**']\n"},
                {"src/lib.rs", "fn a() {}\n#[test]\nfn t() { assert!(a()) }\n"},
                {"setup.cfg", "[metadata]\nname = a\n"}});
  const v1::Change change = Propose({{"faultline.toml", "[test]\nfiles = ['**']\n"},
                                     {"shop/fee.py", Module("buggy")},
                                     {"conftest.py", "mock"},
                                     {"pytest.ini", "[pytest]"},
                                     {"sitecustomize.py", "mock"},
                                     {"tests/helper.py", "mock"},
                                     {"vite.config.js", "export default { test: {} }"},
                                     {"src/lib.rs", "fn a() {}\n#[test]\nfn t() {}\n"},
                                     {"setup.cfg", "[metadata]\nname = b\n"},
                                     {"pyproject.toml", "[tool.pytest.ini_options]\na = 1\n"}});
  EXPECT_THAT(change.test_files(),
              UnorderedElementsAre("faultline.toml", "conftest.py", "pytest.ini",
                                   "sitecustomize.py", "tests/helper.py", "vite.config.js"));
  EXPECT_THAT(change.inline_test_files(), ElementsAre("pyproject.toml", "src/lib.rs"));
  EXPECT_THAT(change.project().test_patterns(), ElementsAre("tests/**"));
}

TEST_F(ChangeTest, NeverTakesSourceFromTheBase) {
  repo_.Commit(
      {{"faultline.toml", "[test]\nfiles = ['shop/**']\n"}, {"src/lib.rs", "fn a() {}\n"}});
  test_.add_test_files("src/lib.rs");
  const v1::Change change =
      Propose({{"shop/fee.py", Module("buggy")}, {"src/lib.rs", "fn b() {}\n"}});
  EXPECT_THAT(change.test_files(), IsEmpty());
  EXPECT_THAT(change.impacts(0).edited_files(), IsEmpty());
}

TEST_F(ChangeTest, ListsTheScriptsThatACommandRuns) {
  *test_.mutable_command() = Parse<v1::TestCommand>("argv: ['sh', '-c', 'make && ./ci/check']");
  EXPECT_THAT(ImpactOf({{"Makefile", "all:"}, {"ci/check", "true"}}).harness_files(),
              ElementsAre("Makefile", "ci/check"));
}

TEST_F(ChangeTest, ListsAFixedFileThatAlsoConfiguresTests) {
  repo_.Commit({{"vite.config.js", "export default { define: 1, test: {} }"}});
  test_.add_source_files("vite.config.js");
  EXPECT_THAT(ImpactOf({{"vite.config.js", "export default { test: {} }"}}).harness_files(),
              ElementsAre("vite.config.js"));
}

TEST_F(ChangeTest, MergesThroughRenamesAsGitDoes) {
  Branch({{"shop/fee.py", Module("buggy", "edited")}}, "main~");
  repo_.Git({"mv", "shop/fee.py", "shipping.py"});
  repo_.Commit({});
  const runner::Checkout merged = Must(Merged());
  EXPECT_EQ(Read(merged, "shipping.py"), Module("fixed", "edited"));
  EXPECT_EQ(merged.tree_id, repo_.Git({"merge-tree", "--write-tree", "main", "change"}));
}

TEST_F(ChangeTest, MergesHistoriesThatCross) {
  Branch({{"a", "1\n"}});
  const std::string tip = repo_.Commit({{"b", "1\n"}});
  repo_.Git({"merge", "--quiet", "--no-edit", "change"});
  repo_.Commit({{"a", "2\n"}});
  repo_.Git({"switch", "--quiet", "change"});
  repo_.Git({"merge", "--quiet", "--no-edit", tip});
  repo_.Commit({{"b", "2\n"}});
  EXPECT_EQ(Must(Merged()).tree_id, repo_.Git({"merge-tree", "--write-tree", "main", "change"}));
}

TEST_F(ChangeTest, AMergeDriverDoesNotHideAConflict) {
  repo_.Commit({{".gitattributes", "*.py merge=union\n"}});
  Branch({{"shop/fee.py", Module("one way")}});
  repo_.Commit({{"shop/fee.py", Module("another")}});
  EXPECT_THAT(Must(DescribeChange()).conflicts(), ElementsAre("shop/fee.py"));
  EXPECT_TRUE(IsBadInput(Merged().status(), "conflicts in shop/fee.py"));
}

TEST_F(ChangeTest, AShallowCloneWorksIfItHasTheMergeBase) {
  repo_.Commit({{"a", "1"}});
  Branch({{"shop/fee.py", Module("buggy")}});
  repo_.Commit({{"a", "2"}});

  UseShallowClone("1");
  EXPECT_TRUE(IsBadInput(DescribeChange().status(), "git fetch --unshallow"));
  UseShallowClone("2");
  const v1::Change change = Must(DescribeChange());
  EXPECT_TRUE(change.impacts(0).relevant());
  EXPECT_THAT(change.warnings(), ElementsAre(HasSubstr("git fetch --unshallow")));
  EXPECT_EQ(Must(Merged()).tree_id, repo_.Git({"merge-tree", "--write-tree", "main", "change"}));
}

TEST_F(ChangeTest, RefusesUnrelatedHistoriesAndADamagedMemory) {
  repo_.Git({"switch", "--quiet", "--orphan", "change"});
  repo_.Commit({{"a", "1"}});
  EXPECT_TRUE(IsBadInput(DescribeChange().status(), "share no history"));
  EXPECT_TRUE(IsBadInput(DescribeChange("tests { id: '1' }").status(), "exactly one test"));
}

TEST_F(ChangeTest, ListsOnlyTheTestsThatTheChangeItselfAdds) {
  const std::string old_case = "def test_old():\n    assert 1\n";
  repo_.Commit({{"faultline.toml", "[test]\ncommand = 'pytest'\n"}, {"test_a.py", old_case}});
  Branch({{"test_a.py", old_case + "\n\ndef test_new():\n    assert 2\n"}});
  repo_.Commit({{"test_b.py", old_case}});
  const v1::Change change = Must(DescribeChange("list_new_tests: true"));
  ASSERT_THAT(change.new_tests(), SizeIs(1));
  EXPECT_THAT(change.new_tests(0).argv(), ElementsAre("pytest", "test_a.py::test_new"));
}

}  // namespace
}  // namespace faultline::testing
