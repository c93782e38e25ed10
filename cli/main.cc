// The `faultline` command.

#include "cli/commands/commands.h"
#include "common/signals.h"

int main(int argc, char** argv) {
  using faultline::Command;

  // The first Ctrl-C cancels the command cleanly. The second exits at once.
  std::stop_source interrupt;
  const faultline::SignalWatcher signals([&interrupt](int /*signal*/) {
    if (!interrupt.request_stop()) std::_Exit(faultline::kExitInterrupted);
  });
  const faultline::cli::Console console(interrupt.get_token());

  Command program("faultline", "A green test is no evidence until it has been seen to turn red.");
  faultline::cli::AddCommands(program, console);
  return program.Main(argc, argv);
}
