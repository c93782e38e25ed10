// Playwright Test
#include "runner/tools/javascript.h"

extern "C" const faultline::EmbeddedFile kPlaywrightReporter;

namespace faultline::runner {
namespace {

Recognition RecognisePlaywright(const Launch& launch) {
  const CommandLine& command = launch.command;
  const bool playwright = command.program() == "playwright" ||
                          command[0].ends_with("@playwright/test/cli.js") ||
                          command[0].ends_with("playwright/cli.js");
  return YesIf(playwright && !command.is_module() && command[1] == "test");
}

std::unique_ptr<Reader> InstrumentPlaywright(Launch& launch) {
  CommandLine& command = launch.command;
  launch.TurnedOff("result caches", command.RemoveFlag({"--last-failed"}));
  launch.TurnedOff("watching", command.RemoveFlag({"--ui", "--debug"}));
  command.RemoveOption({"--reporter"});
  const std::string reporter =
      ProvideNodePlugin(launch, "playwright-reporter.cjs", kPlaywrightReporter);
  command.Append({"--reporter=list," + reporter});
  return MakeNodeReader();
}

}  // namespace

extern const Tool kPlaywright = {"playwright", RecognisePlaywright, InstrumentPlaywright};

}  // namespace faultline::runner
