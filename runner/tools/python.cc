// pytest and unittest. Their plugins do the work: see plugins/.
#include "common/embedded_file.h"
#include "runner/tools/journal.h"
#include "runner/tools/tool.h"

extern "C" const faultline::EmbeddedFile kPythonJournal, kPytestPlugin, kUnittestRunner;

namespace faultline::runner {
namespace {

// The plugin takes the exchange folder off the path again before the project's code is loaded.
void ProvideModule(Launch& launch, const std::string& name, const EmbeddedFile& module) {
  launch.Provide("faultline_journal.py", kPythonJournal.bytes());
  launch.Provide(name + ".py", module.bytes());
  launch.command.AppendToPath("PYTHONPATH", launch.exchange_inside);
}

Recognition RecognisePytest(const Launch& launch) {
  return YesIf(IsOneOf(launch.command.program(), {"pytest", "py.test", "pytest-3", "py.test-3"}));
}

std::unique_ptr<Reader> InstrumentPytest(Launch& launch) {
  ProvideModule(launch, "faultline_pytest", kPytestPlugin);
  launch.command.Insert(1, {"-p", "faultline_pytest"});
  return std::make_unique<JournalReader>();
}

Recognition RecogniseUnittest(const Launch& launch) {
  return YesIf(launch.command.is_module() && launch.command[0] == "unittest");
}

std::unique_ptr<Reader> InstrumentUnittest(Launch& launch) {
  ProvideModule(launch, "faultline_unittest", kUnittestRunner);
  launch.command.Replace(0, "faultline_unittest");
  return std::make_unique<JournalReader>();
}

}  // namespace

extern const Tool kPytest = {"pytest", RecognisePytest, InstrumentPytest};
extern const Tool kUnittest = {"unittest", RecogniseUnittest, InstrumentUnittest};

}  // namespace faultline::runner
