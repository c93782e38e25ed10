// node --test
#include "runner/tools/javascript.h"

extern "C" const faultline::EmbeddedFile kNodePreload, kNodeReporter;

namespace faultline::runner {
namespace {

Recognition RecogniseNodeTest(const Launch& launch) {
  const CommandLine& command = launch.command;
  if (!IsOneOf(command.program(), {"node", "nodejs", "tsx"})) return Recognition::kNo;
  // After the first file, the option would belong to that script.
  for (std::size_t index = 1; index < command.size(); ++index) {
    if (command[index] == "--test") return Recognition::kYes;
    const bool is_value = IsOneOf(command[index - 1],
                                  {"-r", "--require", "--import", "--loader",
                                   "--experimental-loader", "-C", "--conditions", "--env-file"}) ||
                          command[index - 1].starts_with("--test-");
    if (!command[index].starts_with('-') && !is_value) break;
  }
  return Recognition::kNo;
}

std::unique_ptr<Reader> InstrumentNodeTest(Launch& launch) {
  CommandLine& command = launch.command;
  command.RemoveOption({"--test-reporter", "--test-reporter-destination"});
  launch.TurnedOff("coverage thresholds",
                   command.RemoveOption({"--test-coverage-lines", "--test-coverage-branches",
                                         "--test-coverage-functions"}));
  launch.TurnedOff("result caches", command.RemoveOption({"--test-rerun-failures"}));
  launch.TurnedOff("snapshot updates", command.RemoveFlag({"--test-update-snapshots"}));
  launch.TurnedOff("random order", command.RemoveFlag({"--test-randomize", "--test-random-seed"}));
  launch.TurnedOff("watching", command.RemoveFlag({"--watch"}));

  command.Insert(
      1, {"--require=" + ProvideNodePlugin(launch, "node-preload.cjs", kNodePreload),
          "--test-reporter=spec", "--test-reporter-destination=stdout",
          "--test-reporter=" + ProvideNodePlugin(launch, "node-reporter.cjs", kNodeReporter),
          "--test-reporter-destination=stderr"});
  return MakeNodeReader();
}

}  // namespace

extern const Tool kNodeTest = {"node --test", RecogniseNodeTest, InstrumentNodeTest};

}  // namespace faultline::runner
