// `faultline health`: runs the "memory tests" (the stored regression tests) on the default branch.

#include "cli/commands/commands.h"
#include "cli/commands/run_job.h"

namespace faultline::cli {
namespace {

constexpr std::size_t kMaxTriggerBytes = 100;

struct HealthFlags {
  std::string on;
  std::string trigger = "manual";
  JobFlags job;
};

absl::StatusOr<int> CheckHealth(const HealthFlags& flags, const Console& console) {
  if (flags.trigger.size() > kMaxTriggerBytes) {
    return BadInput("--trigger may be at most {} bytes", kMaxTriggerBytes);
  }
  ASSIGN_OR_RETURN(Submission submission, Submission::Begin(flags.job));
  // Use the default branch's faultline.toml, not the one in the working copy.
  submission.spec().clear_project();
  v1::HealthSpec& health = *submission.spec().mutable_health();
  ASSIGN_OR_RETURN(*health.mutable_on(), submission.ResolveRevision(flags.on));
  health.set_trigger(flags.trigger);
  return Report(RunJob(std::move(submission), flags.job, console), flags.job.json, console);
}

}  // namespace

void AddHealth(Command& program, const Console& console) {
  Command& command = program.Subcommand("health", "Run the memory tests on the default branch");
  HealthFlags& flags = command.NewFlags<HealthFlags>();
  command.Add("--on REV", flags.on, "Test this commit instead; no test's status changes");
  command.Add("--trigger NAME", flags.trigger,
              "What triggered the check, such as deploy or nightly");
  AddRunFlags(command, flags.job);
  command.Examples({"faultline health --trigger nightly"});
  command.OnRun([&] { return CheckHealth(flags, console); });
}

}  // namespace faultline::cli
