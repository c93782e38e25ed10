#include "cli/commands/commands.h"
#include "cli/commands/flags.h"
#include "common/text.h"

namespace faultline::cli {
namespace {

absl::StatusOr<int> PrintToken(const ConnectionFlags& flags, const Console& console) {
  if (flags.embedded()) return BadInput("runners join a server; name it with --server");
  ASSIGN_OR_RETURN(const std::string token,
                   Connection::With<std::string>(flags, console.interrupt, [](Connection& server) {
                     return server.client().CreateRunnerToken(server.stop());
                   }));
  console.out.Write(PrintableLine(token) + '\n');
  return kExitGood;
}

}  // namespace

void AddRunners(Command& program, const Console& console) {
  Command& runners = program.Subcommand("runners", "Add runners to a fleet");
  Command& token = runners.Subcommand("token", "Print a token with which runners can join");
  ConnectionFlags& flags = token.Own<ConnectionFlags>();
  AddConnectionFlags(token, flags);
  token.Examples({"faultline runners token > join.token"});
  token.OnRun([&] { return PrintToken(flags, console); });
}

}  // namespace faultline::cli
