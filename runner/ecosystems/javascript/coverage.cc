// Turns off the coverage thresholds of nyc and c8, which would fail a run of only some tests.

#include <algorithm>

#include "runner/ecosystems/javascript/node.h"
#include "runner/ecosystems/javascript/toolset.h"
#include "runner/tools/operands.h"

namespace faultline::runner::javascript {
namespace {

bool RecogniseCoverage(const Launch& launch) {
  return RunsPackageProgram(launch, {"nyc", "c8"});
}

std::unique_ptr<ReportReader> InstrumentCoverage(Launch& launch) {
  CommandLine& command = launch.command;
  command.StepOver(ScriptIndex(command));
  const bool flagged = command.RemoveFlag({"--check-coverage", "--100"});
  launch.RecordDisabledFeature(
      "coverage thresholds",
      flagged ||
          launch.SettingsContain({".nycrc", ".c8rc", "nyc.", "package.json"}, "check-coverage"));
  const std::size_t index = CoveredProgramIndex(command);
  // Make the new option the last one before the program. If an option without `=VALUE` came last,
  // c8 could take the program for its value.
  const std::size_t end = std::min(command[index - 1] == "--" ? index - 1 : index, command.size());
  command.Insert(end, {"--check-coverage=false"});
  return nullptr;
}

}  // namespace

std::size_t CoveredProgramIndex(const CommandLine& command) {
  return AfterOptions(command, 1, {"--reporter",    "-r",           "--include", "-n",
                                   "--exclude",     "-x",           "--require", "-i",
                                   "--extension",   "-e",           "--lines",   "--branches",
                                   "--functions",   "--statements", "--src",     "--report-dir",
                                   "--reports-dir", "-o",           "--config",  "-c"});
}

const Tool kCoverage = {.name = "coverage",
                        .recognise = RecogniseCoverage,
                        .instrument = InstrumentCoverage,
                        .is_interpreter = true};

}  // namespace faultline::runner::javascript
