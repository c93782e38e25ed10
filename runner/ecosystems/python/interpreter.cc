// Every Python that starts gets a plugin, which finds pytest, unittest or doctest if they run.

#include <algorithm>

#include "common/embedded_file.h"
#include "runner/ecosystems/python/toolset.h"
#include "runner/tools/journal.h"
#include "runner/tools/operands.h"

namespace faultline::runner::python {
namespace {

extern "C" const EmbeddedFile kPythonStartup, kPythonJournal, kPythonBytecode, kPytestPlugin,
    kPytestLoader, kUnittestPlugin, kDoctestPlugin;

bool RecogniseInterpreter(const Launch& launch) {
  static const Pattern kTooOld(R"(^\D+(2|3\.[0-6]$))");
  const std::string name = launch.executable.filename();
  return IsInterpreter(name) && !kTooOld.Find(name);
}

// The file that the interpreter is to run, if it is in the working directory's part of the tree.
fs::path ScriptOf(const CommandLine& command) {
  for (std::size_t index = 1; index < command.size(); ++index) {
    const std::string_view word = command[index];
    if (word.starts_with("-c")) break;
    if (word.starts_with("-m")) {
      std::string module(word == "-m" ? command[index + 1] : word.substr(2));
      std::ranges::replace(module, '.', '/');
      return module + ".py";
    }
    if (!word.starts_with('-')) return word;
    if (word == "-W" || word == "-X") ++index;
  }
  return {};
}

std::unique_ptr<ReportReader> InstrumentInterpreter(Launch& launch) {
  launch.AddFile("sitecustomize.py", kPythonStartup.bytes());
  launch.AddFile("faultline_journal.py", kPythonJournal.bytes());
  launch.AddFile("faultline_bytecode.py", kPythonBytecode.bytes());
  launch.AddFile("faultline_pytest.py", kPytestPlugin.bytes());
  launch.AddFile("faultline_pytest_loader.py", kPytestLoader.bytes());
  launch.AddFile("faultline_unittest.py", kUnittestPlugin.bytes());
  launch.AddFile("faultline_doctest.py", kDoctestPlugin.bytes());
  launch.command.PrependToVariable("PYTHONPATH", launch.exchange_inside, ':');
  launch.RecordTestScript(ScriptOf(launch.command));
  // As a main module it is not imported, so its plugin would never be installed.
  const std::optional<std::size_t> module = launch.command.Find({"doctest"});
  if (module && launch.command[*module - 1] == "-m") {
    launch.command.Replace(*module, "faultline_doctest");
  }
  return std::make_unique<JournalReader>();
}

}  // namespace

bool IsInterpreter(std::string_view name) {
  static const Pattern kName(R"(^(python|pypy)[\d.]*t?$)");
  return kName.Find(name);
}

const Tool kInterpreter = {.name = "python",
                           .recognise = RecogniseInterpreter,
                           .instrument = InstrumentInterpreter,
                           .is_interpreter = true};

}  // namespace faultline::runner::python
