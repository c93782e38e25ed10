#include "runner/reports/hooks.h"

#include <string>

#include "tests/runner/reports/summary.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

// Returns true if a failure with this trace, in a tree with this file, counts as a hook failure.
bool IsHookFailure(const std::string& file, const std::string& source, const std::string& trace) {
  const TempFolder folder = Scratch();
  Must(WriteFile(folder.path() / file, source));
  runner::Report report;
  runner::AddFailure(report, "a", v1::FAILURE_KIND_ASSERTION, runner::MakeProblem("", "no", trace));
  runner::FindHookFailures(runner::TreeView(runner::FolderStack(folder.path()), "/tree"), report);
  return Summarize(report) == "FIXTURE_ERROR";
}

TEST(Hooks, AreFoundInJavaScript) {
  const std::string source = R"(describe('fee', () => {
  beforeEach(async () => {
    if (open) {
      charge = () => fee();
    }
  });
  it('is free', () => {
    charge();
  });
});)";
  EXPECT_TRUE(IsHookFailure("a.js", source, " at a.js:4:7"));
  EXPECT_FALSE(IsHookFailure("a.js", source, " at a.js:8:5"));
  EXPECT_FALSE(IsHookFailure("a.js", source, " at a.js:4:7\n at a.js:8:5"));
}

TEST(Hooks, AreFoundWithinALineButNotInACallOfTheTest) {
  EXPECT_TRUE(
      IsHookFailure("a.js", "describe('a', () => { afterEach(() => close()); });", "a.js:1"));
  EXPECT_FALSE(IsHookFailure("a.js", "it('a', () => {\n  setup();\n});", "a.js:2"));
}

TEST(Hooks, AreFoundInRuby) {
  const std::string source = "describe Fee do\n  after do\n    close\n  end\n  it { free }\nend\n";
  EXPECT_TRUE(IsHookFailure("a.rb", source, "./a.rb:3:in `block'"));
  EXPECT_FALSE(IsHookFailure("a.rb", source, "./a.rb:5:in `block'"));
}

TEST(Hooks, AreFoundInPhp) {
  const std::string source = R"(class T {
    protected function tearDown(): void
    {
        close();
    }
    public function testFree()
    {
        free();
    }
})";
  EXPECT_TRUE(IsHookFailure("T.php", source, "/tree/T.php:4"));
  EXPECT_FALSE(IsHookFailure("T.php", source, "/tree/T.php:8"));
}

}  // namespace
}  // namespace faultline::testing
