#include "scheduler/matching.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

bool Takes(const std::vector<std::string>& declared, const v1::Task& task) {
  scheduler::Offer offer = {.runner = "hosted"};
  for (const std::string& name : declared) offer.capabilities.Add(name);
  const scheduler::Requirements requirements = {.capabilities = Capabilities::NeededBy(task)};
  return Match(offer, "shop", requirements) == scheduler::Mismatch::kNone;
}

TEST(Matching, ATaskNeedsExactlyTheFieldsValuesAndOffersThatItUses) {
  const auto task = Parse<v1::Task>(R"(run {
    tree { edits { put_file {} } }
    command { fails_by: FAILS_BY_CRASH }
    project { toolchain: "node22" }
  })");
  std::vector<std::string> all = KnownCapabilities();
  all.push_back(ToolchainCapability("node22"));

  std::vector<std::string> needed;
  for (const std::string& name : all) {
    std::vector<std::string> others = all;
    std::erase(others, name);
    if (!Takes(others, task)) needed.push_back(name);
  }
  EXPECT_THAT(needed, UnorderedElementsAre(
                          "faultline.v1.Task.run", "faultline.v1.RunTask.tree",
                          "faultline.v1.TreeSpec.edits", "faultline.v1.Edit.put_file",
                          "faultline.v1.RunTask.command", "faultline.v1.TestCommand.fails_by",
                          "faultline.v1.FAILS_BY_CRASH", "faultline.v1.RunTask.project",
                          "faultline.v1.Project.toolchain", "toolchain:node22"));
}

TEST(Matching, NoRunnerTakesAnEnumValueThatTheSchemaLacks) {
  const auto task = Parse<v1::Task>("run { command { fails_by: 99 } }");
  EXPECT_FALSE(Takes(KnownCapabilities(), task));
}

TEST(Matching, ANewerRunnerTakesAnOlderTask) {
  std::vector<std::string> declared = KnownCapabilities();
  declared.emplace_back("faultline.v1.Task.of_the_future");
  EXPECT_TRUE(Takes(declared, Parse<v1::Task>("run {}")));
}

}  // namespace
}  // namespace faultline::testing
