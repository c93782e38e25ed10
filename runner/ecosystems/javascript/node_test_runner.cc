// Rewrites a command of Node's built-in test runner, `node --test`, so that it reports its results
// to Faultline, and turns off the features that would distort them.
#include "runner/ecosystems/javascript/node.h"
#include "runner/ecosystems/javascript/toolset.h"

extern "C" const faultline::EmbeddedFile kNodePreload, kNodeReporter;

namespace faultline::runner::javascript {
namespace {

bool RecogniseNodeTest(const Launch& launch) {
  if (!IsNode(launch)) return false;
  const CommandLine& command = launch.command;
  // Without --test, a file that imports node:test runs its tests in its own process.
  static const Pattern kImport(R"((require\(|from |import )['"]node:test['"])");
  return HasTestOption(command) ||
         kImport.Find(launch.tree.Read(command[ScriptIndex(command)]).value_or(""));
}

std::unique_ptr<ReportReader> InstrumentNodeTest(Launch& launch) {
  CommandLine& command = launch.command;
  command.RemoveOption({"--test-reporter", "--test-reporter-destination"});
  launch.RecordDisabledFeature(
      "coverage thresholds",
      command.RemoveOption(
          {"--test-coverage-lines", "--test-coverage-branches", "--test-coverage-functions"}));
  launch.RecordDisabledFeature("result caches", command.RemoveOption({"--test-rerun-failures"}));
  launch.RecordDisabledFeature("snapshot updates", command.RemoveFlag({"--test-update-snapshots"}));
  launch.RecordDisabledFeature("random order",
                               command.RemoveFlag({"--test-randomize", "--test-random-seed"}));
  launch.RecordDisabledFeature("watching", command.RemoveFlag({"--watch"}));

  command.Insert(1, {"--require=" + AddNodePlugin(launch, "node-preload.cjs", kNodePreload),
                     "--test-reporter=spec", "--test-reporter-destination=stdout",
                     "--test-reporter=" + AddNodePlugin(launch, "node-reporter.cjs", kNodeReporter),
                     "--test-reporter-destination=stderr"});
  return MakeNodeReader();
}

}  // namespace

const Tool kNodeTest = {"node --test", RecogniseNodeTest, InstrumentNodeTest};

}  // namespace faultline::runner::javascript
