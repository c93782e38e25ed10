#include "tests/fuzz/targets/targets.h"

#include "cli/recipes/recipe.h"
#include "common/text.h"
#include "runner/settings/settings.h"
#include "tests/fuzz/coordinator/invariants.h"
#include "tests/fuzz/coordinator/scripts.h"
#include "tests/fuzz/targets/reports.h"

namespace faultline::fuzz {
namespace {

std::string_view Refused(const absl::Status& status, std::string_view file) {
  Expect(absl::IsInvalidArgument(status), "a mistake in a file is bad input");
  Expect(Contains(MessageOf(status), file), "an error names its file");
  return "refused";
}

std::string_view ReadRecipes(std::string_view input) {
  const auto recipes = cli::ParseRecipes(input, "breaks.json");
  if (!recipes.ok()) return Refused(recipes.status(), "breaks.json");
  for (const cli::Recipe& recipe : *recipes) {
    Expect(!recipe.label.empty() && !recipe.file.empty() && !recipe.replace.empty() &&
               !recipe.test.empty(),
           "a recipe is complete");
  }
  return "accepted";
}

std::string_view ReadSettings(std::string_view input) {
  const auto project = runner::ParseSettings(input, runner::kSettingsFile);
  if (!project.ok()) return Refused(project.status(), runner::kSettingsFile);
  for (const v1::Service& service : project->services()) {
    Expect(!service.script().empty() && service.port() > 0 && service.port() <= 65535,
           "a service is complete");
  }
  ExpectSerializable(*project);
  return "accepted";
}

Target ForTool(std::string name, ToolUse tool) {
  return {std::move(name), std::bind_front(ReadReport, std::move(tool))};
}

}  // namespace

const std::vector<Target>& Targets() {
  static const std::vector<Target> targets = {
      ForTool("journal", {.argv = {"node", "--test"}, .report_file = "journal"}),
      ForTool("junit", {.format = Format::kJunit}),
      ForTool("tap", {.format = Format::kTap}),
      ForTool("go", {.argv = {"go", "test", "./..."}}),
      ForTool("cargo", {.argv = {"cargo", "test"}}),
      ForTool("googletest",
              {.argv = {"./fee_test", "--gtest_filter=*"}, .report_file = "fee_test.xml"}),
      {"recipes", ReadRecipes},
      {"settings", ReadSettings},
      {"results", PlayResults},
      {"requests", PlayRequests},
  };
  return targets;
}

}  // namespace faultline::fuzz
