#include "cli/commands/flags.h"

#include "common/limits.h"

namespace faultline::cli {

void AddConnectionFlags(Command& command, ConnectionFlags& flags) {
  command.Add("--server URL", flags.endpoint.server, "A coordinator, in place of the embedded one")
      .Env("FAULTLINE_SERVER");
  command.Add("--token-file FILE", flags.endpoint.token_file, "The token for the server")
      .Env("FAULTLINE_TOKEN_FILE");
  command.Add("--ca-file FILE", flags.endpoint.ca_file, "Authorities to trust for the server")
      .Env("FAULTLINE_CA_FILE");
  command.Add("--data-dir DIR", flags.data_dir, "Where embedded jobs are kept")
      .Env("FAULTLINE_DATA_DIR");
}

void AddJobFlags(Command& command, JobFlags& flags) {
  command.AddTrailing(flags.command);
  command.Add("--repo PATH|URL", flags.repo, "The repository (default: here)");
  command.Add("--env NAME=VALUE", flags.env, "A variable for the test, which inherits none");
  command.Add("--timeout DURATION", flags.timeout, "For each run, such as 90s (default: 10m)");
  command.Add("--fails-by crash|timeout", flags.fails_by, "Count that as the test failing")
      .OneOf({"crash", "timeout"});
  command.Add("--junit PATH", flags.junit, "Where the command writes a JUnit report");
  command.Add("--json", flags.json, "Print the job as JSON, and nothing else");
  command.Add("--slots N", flags.slots, "Embedded runs at a time (default: one for each CPU)")
      .Between(1, kMaxSlots);
  command.Add("--allow-setup-network", flags.allow_setup_network,
              "Give the project's embedded `setup` step a network");
  AddConnectionFlags(command, flags.connection);
}

void AddFixFlags(Command& command, FixFlags& flags) {
  command.Add("FIX", flags.revision, "The commit that fixed the bug").Required();
  command.Add("--before REV", flags.before, "The state before it (default: its first parent)");
  command.Add("--test-file PATH", flags.test_files, "A file of the fix that belongs to the test");
  command.Add("--draft PATH", flags.drafts, "A test file to take from the working tree");
}

}  // namespace faultline::cli
