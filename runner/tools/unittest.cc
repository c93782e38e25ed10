// python -m unittest
#include "runner/tools/journal.h"
#include "runner/tools/python.h"

extern "C" const faultline::EmbeddedFile kUnittestRunner;

namespace faultline::runner {
namespace {

Recognition RecogniseUnittest(const Launch& launch) {
  return YesIf(launch.command.is_module() && launch.command[0] == "unittest");
}

std::unique_ptr<Reader> InstrumentUnittest(Launch& launch) {
  ProvidePythonPlugin(launch, "faultline_unittest", kUnittestRunner);
  launch.command.Replace(0, "faultline_unittest");
  return std::make_unique<JournalReader>();
}

}  // namespace

extern const Tool kUnittest = {"unittest", RecogniseUnittest, InstrumentUnittest};

}  // namespace faultline::runner
