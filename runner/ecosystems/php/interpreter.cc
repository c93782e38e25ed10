// Handles a test file that PHP runs directly, without a test tool. Makes PHP load a plugin first,
// which reports any uncaught exception to Faultline.

#include "common/embedded_file.h"
#include "common/one_of.h"
#include "runner/ecosystems/php/toolset.h"
#include "runner/tools/journal.h"

namespace faultline::runner::php {
namespace {

extern "C" const EmbeddedFile kPhpArguments, kPhpJournal, kPhpProblem, kPhpScriptPlugin;

bool RecogniseScript(const Launch& launch) {
  return IsInterpreter(launch.executable.filename().native()) &&
         launch.command[FindScript(launch.command)].ends_with(".php");
}

std::unique_ptr<ReportReader> InstrumentScript(Launch& launch) {
  launch.RecordTestScript(launch.command[FindScript(launch.command)]);
  if (launch.test_script.empty()) return nullptr;
  AddJournalFiles(launch);
  const std::string plugin = launch.AddFile("script.php", kPhpScriptPlugin.bytes());
  launch.command.Insert(1, {"-d", "auto_prepend_file=" + plugin});
  return std::make_unique<JournalReader>();
}

}  // namespace

bool IsInterpreter(std::string_view name) {
  static const Pattern kName(R"(^php[\d.]*$)");
  return kName.Find(name);
}

std::size_t FindScript(const CommandLine& command) {
  for (std::size_t index = 1; index < command.size(); ++index) {
    const std::string_view word = command[index];
    if (IsOneOf(word, {"-r", "-l", "--syntax-check", "-S", "-s", "-w", "-R", "--"})) break;
    if (!word.starts_with('-')) return index;
    if (IsOneOf(word, {"-d", "--define", "-c", "--php-ini", "-z"})) ++index;
  }
  return command.size();
}

void AddJournalFiles(Launch& launch) {
  launch.AddFile("Arguments.php", kPhpArguments.bytes());
  launch.AddFile("Journal.php", kPhpJournal.bytes());
  launch.AddFile("Problem.php", kPhpProblem.bytes());
}

const Tool kTestScript = {.name = "php",
                          .recognise = RecogniseScript,
                          .instrument = InstrumentScript,
                          .is_interpreter = true};

}  // namespace faultline::runner::php
