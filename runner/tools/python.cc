#include "runner/tools/python.h"

extern "C" const faultline::EmbeddedFile kPythonJournal, kPythonBytecode;

namespace faultline::runner {

void ProvidePythonPlugin(Launch& launch, const std::string& module, const EmbeddedFile& plugin) {
  launch.Provide("faultline_journal.py", kPythonJournal.bytes());
  launch.Provide("faultline_bytecode.py", kPythonBytecode.bytes());
  launch.Provide(module + ".py", plugin.bytes());
  launch.command.AppendToPath("PYTHONPATH", launch.exchange_inside);
}

}  // namespace faultline::runner
