// pytest
#include "runner/tools/journal.h"
#include "runner/tools/python.h"

extern "C" const faultline::EmbeddedFile kPytestPlugin;

namespace faultline::runner {
namespace {

Recognition RecognisePytest(const Launch& launch) {
  return YesIf(IsOneOf(launch.command.program(), {"pytest", "py.test", "pytest-3", "py.test-3"}));
}

std::unique_ptr<Reader> InstrumentPytest(Launch& launch) {
  ProvidePythonPlugin(launch, "faultline_pytest", kPytestPlugin);
  launch.command.Insert(1, {"-p", "faultline_pytest"});
  return std::make_unique<JournalReader>();
}

}  // namespace

extern const Tool kPytest = {"pytest", RecognisePytest, InstrumentPytest};

}  // namespace faultline::runner
