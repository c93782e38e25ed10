#include "runner/syntax/inline_tests.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using runner::CompareInlineTests;
using runner::GraftInlineTests;
using runner::HasInlineTests;
using runner::InlineChange;
using runner::MayHoldInlineTests;

const std::string kBuggy = "pub fn free(total: u32) -> bool { total > 100 }\n\n";
const std::string kFixed = "pub fn free(total: u32) -> bool { total >= 100 }\n\n";
const std::string kOldTests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn old() {}\n}\n";
const std::string kNewTests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn new() {}\n}\n";

std::string WhatDiffers(const std::string& before, const std::string& after) {
  const InlineChange change = CompareInlineTests(before, after);
  if (change.tests) return change.source ? "both" : "tests";
  return change.source ? "source" : "neither";
}

TEST(InlineTests, AreForRustAlone) {
  EXPECT_TRUE(MayHoldInlineTests("src/lib.rs"));
  EXPECT_FALSE(MayHoldInlineTests("src.rs/lib.py"));
}

TEST(InlineTests, AreWhatOnlyATestBuildHas) {
  for (const char* code :
       {"#[test] fn a() {}", "#[tokio::test(start_paused = true)] async fn a() {}",
        "#[rstest]\n// Why.\n\nfn a() {}", "#[cfg(test)] mod tests;", "#![cfg(test)]\nuse a::b;",
        "#[cfg(all(unix, test))] use a::b;", "impl A { #[cfg(test)] fn a() {} }",
        "mod a { mod b { #![cfg(test)] fn a() {} } }"}) {
    EXPECT_TRUE(HasInlineTests(code)) << code;
  }
  for (const char* code :
       {"#[cfg(not(test))] fn a() {}", "#[cfg(any(test, unix))] fn a() {}",
        "#[cfg(feature = \"test\")] fn a() {}", "#[cfg_attr(test, derive(Debug))] struct A;",
        "// #[test]\nfn a() {}", "const A: &str = \"#[test] fn a() {}\";", ""}) {
    EXPECT_FALSE(HasInlineTests(code)) << code;
  }
}

TEST(InlineTests, AreComparedApartFromSource) {
  EXPECT_EQ(WhatDiffers(kBuggy + kOldTests, kFixed + kNewTests), "both");
  EXPECT_EQ(WhatDiffers(kBuggy + kOldTests, kFixed + kOldTests), "source");
  EXPECT_EQ(WhatDiffers(kBuggy + kOldTests, kBuggy + kNewTests), "tests");
  EXPECT_EQ(WhatDiffers(kBuggy, kBuggy + "\n/// About the tests.\n" + kNewTests), "tests");
  EXPECT_EQ(WhatDiffers(kBuggy + kOldTests, kBuggy + "\n\n" + kOldTests), "neither");
  EXPECT_EQ(WhatDiffers("", kNewTests), "tests");
}

TEST(InlineTests, TravelWithoutTheFix) {
  EXPECT_EQ(GraftInlineTests(kBuggy + kOldTests, kFixed + kNewTests), kBuggy + kNewTests);
  EXPECT_EQ(GraftInlineTests(kBuggy, kFixed + kNewTests), kBuggy + kNewTests);
  EXPECT_EQ(GraftInlineTests(kBuggy + kOldTests, kFixed), kBuggy);
  EXPECT_EQ(GraftInlineTests("", kFixed + kNewTests), kNewTests);
  EXPECT_EQ(GraftInlineTests("fn a() {} // End", kFixed + kNewTests),
            "fn a() {} // End\n" + kNewTests);
}

TEST(InlineTests, KeepTheirScopeAndTheirPlaceInIt) {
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
  EXPECT_EQ(GraftInlineTests(before, after),
            "fn first() {}\r\n"
            "#[cfg(test)] macro_rules! trace { () => {} }\r\n"
            "fn second() { 1 }\r\n"
            "mod inner { impl A { fn x() {} } impl A { fn y() {} #[cfg(test)] fn z() {} } }\r\n");
}

}  // namespace
}  // namespace faultline::testing
