// Tests inputs that are larger than a fuzzer generates, and that stress a reader's stack or memory.

#include <algorithm>

#include "tests/fuzz/targets/targets.h"
#include "tests/support/testing.h"

namespace faultline::fuzz {
namespace {

std::string_view Read(const std::string& target, const std::string& input) {
  return std::ranges::find(Targets(), target, &Target::name)->read(input);
}

std::string Times(int count, std::string_view text) {
  std::string all;
  for (; count > 0; --count) all += text;
  return all;
}

TEST(LargeInputs, DeeplyNestedSettingsAreRefused) {
  for (const int depth : {10'000, 120'000}) {
    EXPECT_EQ(Read("settings", Times(depth, "a.") + "a = 1"), "refused");
    EXPECT_EQ(Read("settings", "[" + Times(depth, "a.") + "a]"), "refused");
    EXPECT_EQ(Read("settings", "a = " + Times(depth, "[")), "refused");
  }
}

TEST(LargeInputs, DeeplyNestedJsonIsRefused) {
  const std::string nested = Times(100'000, R"({"a":)") + "\n";
  EXPECT_EQ(Read("recipes", nested), "refused");
  EXPECT_EQ(Read("journal", nested), "unrun");
}

TEST(LargeInputs, DeeplyNestedSuitesDidNotRun) {
  EXPECT_EQ(Read("junit", Times(20'000, "<testsuite>") + "<testcase name='a'/>" +
                              Times(20'000, "</testsuite>")),
            "unrun");
}

TEST(LargeInputs, RepeatedSuiteNamesAreBounded) {
  const std::string suite = "<testsuite name='" + std::string(200'000, 'x') + "'>";
  EXPECT_EQ(Read("junit", suite + Times(1000, "<testcase name='a'/>") + "</testsuite>"), "unrun");
}

}  // namespace
}  // namespace faultline::fuzz
