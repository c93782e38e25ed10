// Rewrites a Playwright Test command so that it reports its results to Faultline, and turns off the
// features that would distort them.
#include "runner/ecosystems/javascript/node.h"
#include "runner/ecosystems/javascript/toolset.h"

extern "C" const faultline::EmbeddedFile kPlaywrightReporter;

namespace faultline::runner::javascript {
namespace {

bool RecognisePlaywright(const Launch& launch) {
  const std::optional<CommandLine> command = PackageProgram(launch);
  return command && IsPlaywrightTest(*command) && !command->Has({"--help", "--list"});
}

std::unique_ptr<ReportReader> InstrumentPlaywright(Launch& launch) {
  CommandLine& command = launch.command;
  command.StepOver(ScriptIndex(command));
  launch.RecordDisabledFeature("result caches", command.RemoveFlag({"--last-failed"}));
  launch.RecordDisabledFeature("watching", command.RemoveFlag({"--ui", "--debug"}));
  command.RemoveOption({"--reporter"});
  launch.RecordDisabledFeature("reruns",
                               command.Value({"--retries"}).value_or("0") != "0" ||
                                   launch.SettingsContain({"playwright.config."}, "retries"));
  command.RemoveOption({"--retries"});
  const std::string reporter =
      AddNodePlugin(launch, "playwright-reporter.cjs", kPlaywrightReporter);
  command.Append({"--retries=0", "--reporter=list," + reporter});
  return MakeNodeReader();
}

}  // namespace

const Tool kPlaywright = {"playwright", RecognisePlaywright, InstrumentPlaywright};

}  // namespace faultline::runner::javascript
