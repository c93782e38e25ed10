// Mocha
#include "common/text.h"
#include "runner/tools/javascript.h"

extern "C" const faultline::EmbeddedFile kMochaReporter;

namespace faultline::runner {
namespace {

Recognition RecogniseMocha(const Launch& launch) {
  return YesIf(IsOneOf(launch.command.program(), {"mocha", "_mocha"}));
}

// Debian's Mocha needs modules from a folder that only Debian's own build of Node searches.
void FindDebianModules(CommandLine& command) {
  const std::string modules = "/usr/share/nodejs";
  const std::string path = command.Variable("PATH");
  for (const std::string_view folder : Split(path, ':')) {
    std::error_code missing;
    const fs::path program = fs::canonical(fs::path(folder) / command[0], missing);
    if (missing) continue;
    if (program.string().starts_with(modules + "/")) command.AppendToPath("NODE_PATH", modules);
    return;
  }
}

std::unique_ptr<Reader> InstrumentMocha(Launch& launch) {
  CommandLine& command = launch.command;
  FindDebianModules(command);
  command.RemoveOption({"-R", "--reporter"});
  launch.TurnedOff("watching", command.RemoveFlag({"-w", "--watch"}));
  // Workers pass on too little, and too late.
  if (command.RemoveFlag({"-p", "--parallel"}) ||
      launch.SettingsMention({".mocharc"}, "parallel") ||
      launch.SettingsMention({"package.json"}, R"("parallel")")) {
    command.Append({"--no-parallel"});
    launch.TurnedOff("parallel workers");
  }
  command.Append({"--reporter", ProvideNodePlugin(launch, "mocha-reporter.cjs", kMochaReporter)});
  return MakeNodeReader();
}

}  // namespace

extern const Tool kMocha = {"mocha", RecogniseMocha, InstrumentMocha};

}  // namespace faultline::runner
