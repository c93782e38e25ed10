// Vitest
#include "runner/tools/javascript.h"

extern "C" const faultline::EmbeddedFile kVitestReporter;

namespace faultline::runner {
namespace {

Recognition RecogniseVitest(const Launch& launch) {
  return YesIf(launch.command.program() == "vitest" &&
               !IsOneOf(launch.command[1], {"bench", "list", "init"}));
}

std::unique_ptr<Reader> InstrumentVitest(Launch& launch) {
  CommandLine& command = launch.command;
  if (IsOneOf(command[1], {"watch", "dev"})) command.Replace(1, "run");
  launch.TurnedOff("watching", command.RemoveFlag({"-w", "--watch", "--ui"}));
  launch.TurnedOff("snapshot updates", command.RemoveFlag({"-u", "--update"}));
  command.RemoveFlag({"--run", "--coverage", "--no-coverage", "--coverage.enabled"});
  command.RemoveOption({"--reporter"});
  // Vitest loads a file from outside the project only if it takes it for a dependency.
  const std::string reporter =
      ProvideNodePlugin(launch, "node_modules/vitest-reporter.mjs", kVitestReporter);
  command.Append(
      {"--run", "--coverage.enabled=false", "--reporter=default", "--reporter=" + reporter});
  return MakeNodeReader();
}

}  // namespace

extern const Tool kVitest = {"vitest", RecogniseVitest, InstrumentVitest};

}  // namespace faultline::runner
