// Instruments Vitest: rewrites its command line so that it reports each test to Faultline, and
// turns off the features that would distort the result.
#include "runner/ecosystems/javascript/node.h"
#include "runner/ecosystems/javascript/toolset.h"

extern "C" const faultline::EmbeddedFile kVitestReporter, kVitestSetup;

namespace faultline::runner::javascript {
namespace {

bool RecogniseVitest(const Launch& launch) {
  return RunsPackageProgram(launch, {"vitest"}) &&
         !IsOneOf((*PackageProgram(launch))[1], {"bench", "list", "init"});
}

std::unique_ptr<ReportReader> InstrumentVitest(Launch& launch) {
  CommandLine& command = launch.command;
  command.StepOver(ScriptIndex(command));
  if (IsOneOf(command[1], {"watch", "dev"})) command.Replace(1, "run");
  launch.RecordDisabledFeature("watching", command.RemoveFlag({"-w", "--watch", "--ui"}));
  launch.RecordDisabledFeature("snapshot updates", command.RemoveFlag({"-u", "--update"}));
  command.RemoveFlag({"--run", "--coverage", "--no-coverage", "--coverage.enabled"});
  command.RemoveOption({"--reporter"});
  // Vitest loads a file from outside the project only if the path looks like a dependency's.
  const std::string reporter =
      AddNodePlugin(launch, "node_modules/vitest-reporter.mjs", kVitestReporter);
  launch.AddFile("node_modules/vitest-setup.mjs", kVitestSetup.bytes());
  command.Append(
      {"--run", "--coverage.enabled=false", "--reporter=default", "--reporter=" + reporter});
  return MakeNodeReader();
}

}  // namespace

const Tool kVitest = {"vitest", RecogniseVitest, InstrumentVitest};

}  // namespace faultline::runner::javascript
