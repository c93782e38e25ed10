#include "runner/ecosystems/languages.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using runner::CompareInlineTests;
using runner::HasInlineTests;
using runner::InlineChange;
using runner::IsInlineTestLine;
using runner::IsSourceWithInlineTests;
using runner::ReplaceInlineTests;

const std::string kBuggy = "pub fn free(total: u32) -> bool { total > 100 }\n\n";
const std::string kFixed = "pub fn free(total: u32) -> bool { total >= 100 }\n\n";
const std::string kOldTests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn old() {}\n}\n";
const std::string kNewTests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn new() {}\n}\n";

std::string WhatDiffers(std::string_view path, const std::string& before,
                        const std::string& after) {
  const InlineChange change = CompareInlineTests(path, before, after);
  if (change.tests) return change.source ? "both" : "tests";
  return change.source ? "source" : "neither";
}

TEST(RustInlineTests, AreItemsThatExistOnlyInTestBuilds) {
  for (const char* code :
       {"#[test] fn a() {}", "#[tokio::test(start_paused = true)] async fn a() {}",
        "#[rstest]\n// Why.\n\nfn a() {}", "#[cfg(test)] mod tests;", "#![cfg(test)]\nuse a::b;",
        "#[cfg(all(unix, test))] use a::b;", "impl A { #[cfg(test)] fn a() {} }",
        "mod a { mod b { #![cfg(test)] fn a() {} } }"}) {
    EXPECT_TRUE(HasInlineTests("a.rs", code)) << code;
  }
  for (const char* code :
       {"#[cfg(not(test))] fn a() {}", "#[cfg(any(test, unix))] fn a() {}",
        "#[cfg(feature = \"test\")] fn a() {}", "#[cfg_attr(test, derive(Debug))] struct A;",
        "// #[test]\nfn a() {}", "const A: &str = \"#[test] fn a() {}\";", ""}) {
    EXPECT_FALSE(HasInlineTests("a.rs", code)) << code;
  }
}

TEST(RustInlineTests, AreComparedApartFromSource) {
  EXPECT_EQ(WhatDiffers("a.rs", kBuggy + kOldTests, kFixed + kNewTests), "both");
  EXPECT_EQ(WhatDiffers("a.rs", kBuggy + kOldTests, kFixed + kOldTests), "source");
  EXPECT_EQ(WhatDiffers("a.rs", kBuggy + kOldTests, kBuggy + kNewTests), "tests");
  EXPECT_EQ(WhatDiffers("a.rs", kBuggy, kBuggy + "\n/// About the tests.\n" + kNewTests), "tests");
  EXPECT_EQ(WhatDiffers("a.rs", kBuggy + kOldTests, kBuggy + "\n\n" + kOldTests), "neither");
  EXPECT_EQ(WhatDiffers("a.rs", "", kNewTests), "tests");
}

TEST(RustInlineTests, AreCopiedWithoutTheFix) {
  EXPECT_EQ(ReplaceInlineTests("a.rs", kBuggy + kOldTests, kFixed + kNewTests), kBuggy + kNewTests);
  EXPECT_EQ(ReplaceInlineTests("a.rs", kBuggy, kFixed + kNewTests), kBuggy + kNewTests);
  EXPECT_EQ(ReplaceInlineTests("a.rs", kBuggy + kOldTests, kFixed), kBuggy);
  EXPECT_EQ(ReplaceInlineTests("a.rs", "", kFixed + kNewTests), kNewTests);
  EXPECT_EQ(ReplaceInlineTests("a.rs", "fn a() {} // End", kFixed + kNewTests),
            "fn a() {} // End\n" + kNewTests);
}

TEST(RustInlineTests, KeepTheirScopeAndTheirPlaceInIt) {
  const std::string before =
      "fn first() {}\r\n"
      "fn second() { 1 }\r\n"
      "mod inner { impl A { fn x() {} } impl A { fn y() {} } }\r\n";
  const std::string after =
      "fn first() {}\r\n"
      "#[cfg(test)] macro_rules! trace { () => {} }\r\n"
      "fn added() {}\r\n"
      "fn second() { 2 }\r\n"
      "mod inner { impl A { fn x() {} } impl A { fn y() {} #[cfg(test)] fn z() {} } }\r\n"
      "mod added { #[test] fn lost() {} }\r\n";
  EXPECT_EQ(ReplaceInlineTests("a.rs", before, after),
            "fn first() {}\r\n"
            "#[cfg(test)] macro_rules! trace { () => {} }\r\n"
            "fn second() { 1 }\r\n"
            "mod inner { impl A { fn x() {} } impl A { fn y() {} #[cfg(test)] fn z() {} } }\r\n");
}

TEST(RustDoctests, AreCopiedWithoutTheFixOrItsProse) {
  const std::string example = "/// ```\n/// assert!(shop::free(100));\n/// ```\n";
  EXPECT_EQ(ReplaceInlineTests("a.rs", kBuggy, example + kFixed), example + kBuggy);
  EXPECT_EQ(ReplaceInlineTests("a.rs", example + kBuggy, kFixed), kBuggy);
  EXPECT_EQ(ReplaceInlineTests("a.rs", "/// Old.\n" + kBuggy, "/// New.\n" + example + kFixed),
            "/// Old.\n" + example + kBuggy);
  EXPECT_EQ(ReplaceInlineTests("a.rs", kBuggy, "//! ```\n//! a();\n//! ```\n" + kFixed),
            "//! ```\n//! a();\n//! ```\n" + kBuggy);
  EXPECT_EQ(ReplaceInlineTests(
                "a.rs", "impl A {\n  #[inline]\n  fn a() { 1 }\n}\n",
                "impl A {\n  /// ```\n  /// a();\n  /// ```\n  #[inline]\n  fn a() { 2 }\n}\n"),
            "impl A {\n  /// ```\n  /// a();\n  /// ```\n  #[inline]\n  fn a() { 1 }\n}\n");
}

TEST(RustDoctests, AreOnlyTheBlocksThatRustdocRuns) {
  EXPECT_TRUE(HasInlineTests("a.rs", "/// ```rust,should_panic\n/// a();\n/// ```\nfn a() {}"));
  EXPECT_TRUE(HasInlineTests("a.rs", "/**\n * ```\n * a();\n * ```\n */\nfn a() {}"));
  EXPECT_TRUE(HasInlineTests("a.rs", "enum A {\n/// ```\n/// a();\n/// ```\nB }"));
  EXPECT_FALSE(HasInlineTests("a.rs", "/// ```text\n/// a\n/// ```\n/// More.\nfn a() {}"));
  EXPECT_FALSE(HasInlineTests("a.rs", "// ```\n// a();\n// ```\nfn a() {}"));
}

std::string Fee(const std::string& docstring, const std::string& comparison) {
  const std::string doc = docstring.empty() ? "" : "    \"\"\"" + docstring + "\n    \"\"\"\n";
  return "def free(total):\n" + doc + "    return total " + comparison + " 100\n";
}

const std::string kOldExample = "\n\n    >>> free(500)\n    True";
const std::string kNewExample = "\n\n    >>> free(100)\n    True";
const std::string kTestFunction = "def test_free():\n    assert free(100)\n";

TEST(PythonDoctests, AreTestsAndTheProseAroundThemIsSource) {
  const std::string before = Fee("Old." + kOldExample, ">");
  EXPECT_EQ(WhatDiffers("a.py", before, Fee("Old." + kNewExample, ">")), "tests");
  EXPECT_EQ(WhatDiffers("a.py", before, Fee("Old." + kNewExample, ">=")), "both");
  EXPECT_EQ(WhatDiffers("a.py", before, Fee("New." + kOldExample, ">")), "source");
  EXPECT_EQ(WhatDiffers("a.py", before, Fee("New." + kOldExample, ">=")), "source");
  EXPECT_EQ(WhatDiffers("a.py", Fee("Old.", ">"), Fee("New.", ">=")), "source");
  EXPECT_EQ(WhatDiffers("a.py", Fee("", ">"), Fee(kNewExample, ">")), "tests");
}

TEST(PythonDoctests, AreCopiedWithoutTheFixOrItsProse) {
  const auto replace_tests = [](const std::string& before, const std::string& after) {
    return ReplaceInlineTests("a.py", Fee(before, ">"), Fee(after, ">="));
  };
  EXPECT_EQ(replace_tests("Old." + kOldExample, "Old." + kNewExample),
            Fee("Old." + kNewExample, ">"));
  EXPECT_EQ(replace_tests("Old." + kOldExample, "New." + kNewExample),
            Fee("Old." + kNewExample, ">"));
  EXPECT_EQ(replace_tests("Old.", "New." + kNewExample), Fee("Old." + kNewExample, ">"));
  EXPECT_EQ(replace_tests("", kNewExample), Fee(kNewExample, ">"));
  EXPECT_EQ(replace_tests(kOldExample, ""), Fee("", ">"));
  EXPECT_EQ(replace_tests("Old." + kOldExample, ""), Fee("Old.", ">"));
}

TEST(PythonDoctests, AreInsertedIntoModulesMethodsAndOneLineBodies) {
  EXPECT_EQ(ReplaceInlineTests("a.py", "# c\nfrom __future__ import annotations\nA = 1\n",
                               "# c\n'>>> A'\nfrom __future__ import annotations\nA = 2\n"),
            "# c\n'>>> A'\nfrom __future__ import annotations\nA = 1\n");
  EXPECT_EQ(ReplaceInlineTests("a.py", "class A:\n  def f(s): return 1\ndef f(): pass\n",
                               "class A:\n  def f(s):\n    '>>> A'\n    return 2\ndef f(): pass\n"),
            "class A:\n  def f(s): '>>> A'; return 1\ndef f(): pass\n");
  EXPECT_EQ(ReplaceInlineTests("a.py", "", Fee(kNewExample, ">=")), "");
}

TEST(PythonInlineTests, AreNotSourceThatIsOnlyNamedLikeATest) {
  for (const char* code :
       {"def test_a(): assert a()\n", "def test_a(tmp_path):\n  with raises(E): a()\n",
        "import pytest\ndef test_a(order): assert order\n",
        "class A(unittest.TestCase):\n  def test_a(self): pass\n",
        "class TestA:\n  def test_a(self): assert a()\n",
        "def test_a(): assert a()\nif __name__ == '__main__':\n  test_a()\n"}) {
    EXPECT_TRUE(HasInlineTests("a.py", code)) << code;
  }
  for (const char* code :
       {"def test_connection(host):\n  assert host\n  connect(host)\n",
        "def test_mode():\n  assert loaded\n  return mode\n", "def test(): run_all()\n",
        "def test_disk(): assert free()\ndef start(): test_disk()\n",
        "class TestRun:\n  def __init__(s): pass\n  def test(s): assert s\n",
        "class Base(TestCase):\n  def setUp(self): pass  # def test\n",
        "import pytest\n@pytest.fixture\ndef test_client(): assert 1\n"}) {
    EXPECT_FALSE(HasInlineTests("a.py", code)) << code;
  }
}

TEST(PythonInlineTests, AreCopiedWithImportsAndFixturesButNotTheFix) {
  const std::string tests =
      "@pytest.fixture\ndef total(): return 100\ndef test_free(total): assert free(total)\n";
  EXPECT_EQ(ReplaceInlineTests("a.py", Fee("", ">"), "import pytest\n" + Fee("", ">=") + tests),
            Fee("", ">") + "import pytest\n" + tests);
  EXPECT_EQ(WhatDiffers("a.py", Fee("", ">"), "import pytest\n" + Fee("", ">") + tests), "tests");

  const std::string source = "def area(): return math.pi\n";
  const std::string test = "def test_area(): assert area() == math.pi\n";
  EXPECT_EQ(ReplaceInlineTests("a.py", source, "import math\n" + source + test), source + test);
}

TEST(PythonInlineTests, AreDistinguishedFromATestModuleWithHelpers) {
  EXPECT_TRUE(IsSourceWithInlineTests("a.py", Fee("", ">") + kTestFunction));
  EXPECT_FALSE(IsSourceWithInlineTests("tests/a.py", Fee("", ">") + kTestFunction));
  EXPECT_FALSE(IsSourceWithInlineTests(
      "a.py",
      "from shop import free\ndef order(): return 100\ndef test_a(): assert free(order())\n"));
}

TEST(VitestInSourceTests, AreCopiedWithImportsButNotTheFix) {
  const std::string tests = "if (import.meta.vitest) {\n  it('a', () => ok(free(100)));\n}\n";
  const std::string import = "import { ok } from 'assert';\n";
  EXPECT_EQ(ReplaceInlineTests("a.ts", "const free = (t) => t > 100;\n",
                               import + "const free = (t) => t >= 100;\n" + tests),
            "const free = (t) => t > 100;\n" + import + tests);
  EXPECT_FALSE(HasInlineTests("a.js", "if (!import.meta.vitest) start();"));
  EXPECT_FALSE(HasInlineTests("a.js", "if (import.meta.vitest) a(); else start();"));
}

TEST(InlineTestLines, CoverTestItemsAndExamples) {
  const auto lines = [](std::string_view path, const std::string& content) {
    std::vector<uint32_t> found;
    for (uint32_t line = 0; line < 20; ++line) {
      if (IsInlineTestLine(path, content, line)) found.push_back(line);
    }
    return found;
  };
  EXPECT_THAT(lines("a.py", Fee("Old." + kOldExample, ">") + kTestFunction),
              ElementsAre(4, 5, 8, 9));
  EXPECT_THAT(lines("a.rs", kBuggy + kOldTests), ElementsAre(3, 4, 5, 6, 7));
  EXPECT_THAT(lines("a.go", kTestFunction), IsEmpty());
}

}  // namespace
}  // namespace faultline::testing
