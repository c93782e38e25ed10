// Preloads a reporting plugin into Node when it runs a test file directly, without a test tool.

#include "runner/ecosystems/javascript/node.h"
#include "runner/ecosystems/javascript/toolset.h"
#include "runner/tools/journal.h"

namespace faultline::runner::javascript {
namespace {

extern "C" const EmbeddedFile kNodeScriptPreload;

bool RecogniseScript(const Launch& launch) {
  return IsNode(launch);
}

std::unique_ptr<ReportReader> InstrumentScript(Launch& launch) {
  launch.RecordTestScript(launch.command[ScriptIndex(launch.command)]);
  if (launch.test_script.empty()) return nullptr;
  launch.command.Insert(
      1, {"--require=" + AddNodePlugin(launch, "script-preload.cjs", kNodeScriptPreload)});
  return std::make_unique<JournalReader>();
}

}  // namespace

const Tool kScript = {.name = "node",
                      .recognise = RecogniseScript,
                      .instrument = InstrumentScript,
                      .is_interpreter = true};

}  // namespace faultline::runner::javascript
