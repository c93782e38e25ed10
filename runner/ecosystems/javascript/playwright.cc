// Playwright Test
#include "runner/ecosystems/javascript/node.h"
#include "runner/ecosystems/javascript/toolset.h"

extern "C" const faultline::EmbeddedFile kPlaywrightReporter;

namespace faultline::runner::javascript {
namespace {

bool RecognisePlaywright(const Launch& launch) {
  const std::optional<CommandLine> command = PackageProgram(launch);
  return command && IsPlaywrightTest(*command) && !command->Has({"--help", "--list"});
}

std::unique_ptr<Reader> InstrumentPlaywright(Launch& launch) {
  CommandLine& command = launch.command;
  command.StepOver(ScriptIndex(command));
  launch.TurnedOff("result caches", command.RemoveFlag({"--last-failed"}));
  launch.TurnedOff("watching", command.RemoveFlag({"--ui", "--debug"}));
  command.RemoveOption({"--reporter"});
  launch.TurnedOff("reruns", command.Value({"--retries"}).value_or("0") != "0" ||
                                 launch.SettingsMention({"playwright.config."}, "retries"));
  command.RemoveOption({"--retries"});
  const std::string reporter =
      ProvideNodePlugin(launch, "playwright-reporter.cjs", kPlaywrightReporter);
  command.Append({"--retries=0", "--reporter=list," + reporter});
  return MakeNodeReader();
}

}  // namespace

const Tool kPlaywright = {"playwright", RecognisePlaywright, InstrumentPlaywright};

}  // namespace faultline::runner::javascript
