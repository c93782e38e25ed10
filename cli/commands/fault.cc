// `faultline fault`: checks that a test fails while a fault (a deliberate malfunction) is turned on
// in the code under test. A "switch", such as an environment variable, turns it on.

#include "cli/commands/commands.h"
#include "cli/commands/run_job.h"

namespace faultline::cli {
namespace {

struct FaultFlags {
  std::string fault_switch;
  std::string on;
  JobFlags job;
};

absl::StatusOr<v1::FaultSwitch> ParseSwitch(const std::string& text) {
  const std::size_t equals = text.find('=');
  v1::FaultSwitch fault_switch;
  fault_switch.set_name(text.substr(0, equals));
  if (fault_switch.name().empty()) {
    return BadInput("--switch {} should be NAME=VALUE, or the name of a switch in faultline.toml",
                    text);
  }
  if (equals != std::string::npos) {
    (*fault_switch.mutable_env())[fault_switch.name()] = text.substr(equals + 1);
  }
  return fault_switch;
}

absl::StatusOr<int> RunFault(const FaultFlags& flags, const Console& console) {
  ASSIGN_OR_RETURN(Submission submission, Submission::Begin(flags.job));
  v1::FaultSpec& spec = *submission.spec().mutable_fault();
  ASSIGN_OR_RETURN(*spec.mutable_fault_switch(), ParseSwitch(flags.fault_switch));
  ASSIGN_OR_RETURN(*spec.mutable_on(), submission.ResolveRevision(flags.on));
  return Report(RunJob(std::move(submission), flags.job, console), flags.job.json, console);
}

}  // namespace

void AddFault(Command& program, const Console& console) {
  Command& command =
      program.Subcommand("fault", "Check that a test goes red while a fault is switched on");
  FaultFlags& flags = command.NewFlags<FaultFlags>();
  command
      .Add("--switch NAME[=VALUE]", flags.fault_switch,
           "A variable that turns the fault on, or a switch of faultline.toml")
      .Required();
  command.Add("--on REV", flags.on, "The commit to test (default: the default branch)");
  AddJobFlags(command, flags.job);
  command.Examples({
      "faultline fault --switch SHOP_FAULT=shipping -- pytest tests/test_checkout.py",
      "faultline fault --switch sold-out --on HEAD -- npx playwright test",
  });
  command.OnRun([&] { return RunFault(flags, console); });
}

}  // namespace faultline::cli
