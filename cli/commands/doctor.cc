// `faultline doctor`: checks whether jobs can run on this machine, and says how to fix any
// problems.

#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/commands/submission.h"
#include "common/disk_space.h"
#include "common/text.h"
#include "faultline/v1/fleet_service.pb.h"
#include "runner/sandbox/sandbox.h"

namespace faultline::cli {
namespace {

constexpr uint64_t kMinFreeDataBytes = uint64_t{1} << 30;

// Collects the result of each check on a page.
class DoctorReport {
 public:
  void Good(std::string subject, std::string text) {
    Add({"ok", Tone::kGood}, std::move(subject), std::move(text));
  }
  void Note(std::string subject, std::string text) {
    Add({"note", Tone::kWarning}, std::move(subject), std::move(text));
  }
  void Problem(std::string subject, const absl::Status& status) {
    Add({"PROBLEM", Tone::kBad}, std::move(subject), MessageOf(status));
    healthy_ = false;
  }

  const Page& page() const { return page_; }
  bool healthy() const { return healthy_; }

 private:
  void Add(Span mark, std::string subject, std::string text) {
    page_.AddGap();
    page_.Add({{std::move(subject), Tone::kStrong}, ": ", std::move(mark)});
    page_.AddParagraph(std::move(text));
  }

  Page page_;
  bool healthy_ = true;
};

void CheckSandbox(const fs::path& data_folder, DoctorReport& report) {
  const auto sandbox = runner::Sandbox::Create({.scratch_folder = data_folder / "cache/doctor"});
  if (!sandbox.ok()) return report.Problem("Sandbox", sandbox.status());
  report.Good("Sandbox", "One was started, with no network and no capabilities.");

  if (!(*sandbox)->has_overlays()) {
    report.Note("Layers",
                "Each run copies its tree, which is slow in large ones. Overlays need bubblewrap "
                "0.11, and a data folder on a local disk.");
  }
  if ((*sandbox)->enforcement() == v1::ENFORCEMENT_RLIMITS) {
    report.Note("Caps",
                "No cgroup can be made, so memory is only measured. That is enough on your own "
                "machine. Give a shared runner `Delegate=yes`.");
  }
  if (geteuid() == 0) {
    report.Note(
        "User",
        "As root, a test owns every file of root's that its sandbox can see. Use another user.");
  }
}

void CheckEmbedded(const ConnectionFlags& flags, const Console& console, DoctorReport& report) {
  const auto opened = Connection::With<fs::path>(
      flags, console.interrupt, [](Connection& connection) { return connection.data_folder(); });
  if (!opened.ok()) return report.Problem("Data folder", opened.status());

  const absl::Status space = CheckFreeSpace(*opened, kMinFreeDataBytes);
  if (!space.ok()) report.Problem("Data folder", space);
  if (space.ok()) report.Good("Data folder", opened->string());
  CheckSandbox(*opened, report);
}

void CheckServer(ConnectionFlags flags, const Console& console, DoctorReport& report) {
  using Runners = v1::ListRunnersResponse;
  const bool has_token = !flags.endpoint.token_file.empty();
  flags.token_is_optional = true;
  const auto list = Connection::With<Runners>(flags, console.interrupt, [](Connection& connection) {
    return connection.client().ListAll<Runners>(v1::ListRunnersRequest(), connection.stop());
  });
  const bool rejected =
      absl::IsUnauthenticated(list.status()) || absl::IsPermissionDenied(list.status());
  if (!list.ok() && !rejected) return report.Problem("Server", list.status());

  report.Good("Server", flags.endpoint.server + " answers.");
  if (!has_token) return report.Note("Token", "None is given. Jobs need --token-file.");
  if (!list.ok()) return report.Problem("Token", list.status());
  report.Good("Token", "It is accepted.");

  const auto ready =
      std::ranges::count(list->runners(), v1::Runner::STATE_READY, &v1::Runner::state);
  if (ready > 0) return report.Good("Runners", Count(ready, "runner") + " can take work.");
  report.Note("Runners", "No visible runner is ready. See `faultline runners list`.");
}

void CheckRepository(const ConnectionFlags& flags, DoctorReport& report) {
  const absl::StatusOr<git::Repository> repository = git::Repository::Discover(".");
  if (!repository.ok()) return report.Note("Repository", MessageOf(repository.status()));

  absl::StatusOr<Submission> job = Submission::Begin({.connection = flags});
  if (!job.ok()) return report.Problem("Repository", job.status());
  if (const std::string remedy = repository->IncompleteCloneAdvice(); !remedy.empty()) {
    return report.Note("Repository", "Old commits are missing from the clone." + remedy);
  }
  if (job->spec().project().test_command().empty()) {
    return report.Note("Repository", "It has no default test command. `faultline init` adds one.");
  }
  report.Good("Repository", "Its history is complete, and its faultline.toml is valid.");
}

}  // namespace

void AddDoctor(Command& program, const Console& console) {
  Command& command =
      program.Subcommand("doctor", "Check this host, and say how to fix any problems");
  ConnectionFlags& flags = command.NewFlags<ConnectionFlags>();
  AddConnectionFlags(command, flags);
  command.Examples(
      {"faultline doctor", "faultline doctor --server grpcs://faultline.example.com:7400"});
  command.OnRun([&] {
    DoctorReport report;
    if (flags.embedded()) {
      CheckEmbedded(flags, console, report);
    } else {
      CheckServer(flags, console, report);
    }
    CheckRepository(flags, report);
    console.out.Print(report.page());
    return report.healthy() ? kExitGood : kExitBad;
  });
}

}  // namespace faultline::cli
