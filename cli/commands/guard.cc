// `faultline guard` and `faultline gate`: the two checks on a proposed change. The guard runs the
// test memory (the stored regression tests). The gate checks that the change's new tests pass
// reliably and notice injected faults.

#include "cli/commands/commands.h"
#include "cli/commands/exported_memory.h"
#include "cli/commands/run_job.h"

namespace faultline::cli {
namespace {

struct GuardFlags {
  std::string base;
  std::string head;
  bool all = false;
  std::string memory;
  JobFlags job = {.priority = "guard"};
};

void AddBaseAndHeadFlags(Command& command, GuardFlags& flags) {
  command.Add("--base REV", flags.base, "The branch that the change is for").Required();
  command.Add("--head REV", flags.head, "The change's last commit").Required();
}

// Resolves the base. If it is a missing branch of the origin, the error says how to fetch it, since
// a checkout in CI often has only the change's own branch.
absl::StatusOr<std::string> ResolveBase(const std::string& base, Submission& submission) {
  constexpr std::string_view kOrigin = "origin/";
  absl::StatusOr<std::string> commit = submission.ResolveRevision(base);
  if (commit.ok() || !base.starts_with(kOrigin)) return commit;
  return BadInput("{0} `git fetch origin {1}:refs/remotes/origin/{1}` gets that branch.",
                  MessageOf(commit.status()), base.substr(kOrigin.size()));
}

template <typename Spec>
absl::Status ResolveBaseAndHead(const GuardFlags& flags, Submission& submission, Spec& spec) {
  // Reject empty values, so that an unset variable in a CI script does not mean the default branch.
  if (flags.base.empty()) return BadInput("--base is empty");
  if (flags.head.empty()) return BadInput("--head is empty");
  ASSIGN_OR_RETURN(*spec.mutable_base(), ResolveBase(flags.base, submission));
  ASSIGN_OR_RETURN(*spec.mutable_head(), submission.ResolveRevision(flags.head));
  return absl::OkStatus();
}

// Runs the guard with the tests in the file `exported`, or with the coordinator's if `exported` is
// empty.
absl::StatusOr<v1::Job> RunGuard(const GuardFlags& flags, const std::string& exported,
                                 const Console& console) {
  ASSIGN_OR_RETURN(Submission submission, Submission::Begin(flags.job));
  // The check uses the base's faultline.toml, and not the one in the working copy.
  submission.spec().clear_project();
  v1::GuardSpec& guard = *submission.spec().mutable_guard();
  RETURN_IF_ERROR(ResolveBaseAndHead(flags, submission, guard));
  guard.set_all(flags.all);
  if (!exported.empty()) {
    RETURN_IF_ERROR(AttachExportedMemory(fs::path(exported).lexically_normal(), submission));
  }
  return RunJob(std::move(submission), flags.job, console);
}

absl::StatusOr<int> Guard(const GuardFlags& flags, const Console& console) {
  absl::StatusOr<v1::Job> job = RunGuard(flags, flags.memory, console);
  // Without a server, and with no tests stored on this machine, fall back to the exported file at
  // its default path in the repository.
  if (absl::IsNotFound(job.status()) && flags.memory.empty() && flags.job.connection.embedded()) {
    const std::string none_stored(MessageOf(job.status()));
    job = RunGuard(flags, kDefaultExportPath, console);
    if (absl::IsNotFound(job.status())) {
      return BadInput("{}. Also, {}.", none_stored, MessageOf(job.status()));
    }
  }
  return Report(job, flags.job.json, console);
}

absl::StatusOr<int> Gate(const GuardFlags& flags, const Console& console) {
  ASSIGN_OR_RETURN(Submission submission, Submission::Begin(flags.job));
  // The check uses the base's faultline.toml, and not the one in the working copy.
  submission.spec().clear_project();
  RETURN_IF_ERROR(ResolveBaseAndHead(flags, submission, *submission.spec().mutable_gate()));
  return Report(RunJob(std::move(submission), flags.job, console), flags.job.json, console);
}

}  // namespace

void AddGuard(Command& program, const Console& console) {
  Command& command = program.Subcommand("guard", "Check that a change brings no known bug back");
  GuardFlags& flags = command.NewFlags<GuardFlags>();
  AddBaseAndHeadFlags(command, flags);
  command.Add("--all", flags.all, "Run every memory test, and not only the relevant ones");
  command.Add("--memory PATH", flags.memory,
              "Take the tests from this exported file, by its path in the base");
  AddRunFlags(command, flags.job);
  command.Examples({"faultline guard --base origin/main --head HEAD"});
  command.OnRun([&] { return Guard(flags, console); });
}

void AddGate(Command& program, const Console& console) {
  Command& command = program.Subcommand(
      "gate", "Check that a change's new tests are steady, and go red under a fault switch");
  GuardFlags& flags = command.NewFlags<GuardFlags>();
  AddBaseAndHeadFlags(command, flags);
  AddRunFlags(command, flags.job);
  command.Examples({"faultline gate --base origin/main --head HEAD"});
  command.OnRun([&] { return Gate(flags, console); });
}

}  // namespace faultline::cli
