// `faultline doctor`: whether jobs can run from here, and how to mend what keeps them from it.

#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/commands/submission.h"
#include "common/disk_space.h"
#include "common/text.h"
#include "faultline/v1/fleet_service.pb.h"
#include "runner/sandbox/sandbox.h"

namespace faultline::cli {
namespace {

constexpr uint64_t kAmpleBytes = uint64_t{1} << 30;

class Findings {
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

void CheckSandbox(const fs::path& data_folder, Findings& findings) {
  const auto sandbox = runner::Sandbox::Create({.scratch_folder = data_folder / "cache/doctor"});
  if (!sandbox.ok()) return findings.Problem("Sandbox", sandbox.status());
  findings.Good("Sandbox", "One was started, with no network and no capabilities.");

  if (!(*sandbox)->has_overlays()) {
    findings.Note("Layers",
                  "Each run copies its tree, which is slow in large ones. Overlays need bubblewrap "
                  "0.11, and a data folder on a local disk.");
  }
  if ((*sandbox)->enforcement() == v1::ENFORCEMENT_RLIMITS) {
    findings.Note("Caps",
                  "No cgroup can be made, so memory is only measured. That will do on your own "
                  "machine. Give a shared runner `Delegate=yes`.");
  }
  if (geteuid() == 0) {
    findings.Note("User",
                  "Under root, a test owns root's files that it is shown. Use another user.");
  }
}

void CheckEmbedded(const ConnectionFlags& flags, const Console& console, Findings& findings) {
  const auto opened = Connection::With<fs::path>(
      flags, console.interrupt, [](Connection& connection) { return connection.data_folder(); });
  if (!opened.ok()) return findings.Problem("Data folder", opened.status());

  const absl::Status space = CheckFreeSpace(*opened, kAmpleBytes);
  if (!space.ok()) findings.Problem("Data folder", space);
  if (space.ok()) findings.Good("Data folder", opened->string());
  CheckSandbox(*opened, findings);
}

void CheckServer(ConnectionFlags flags, const Console& console, Findings& findings) {
  using Runners = v1::ListRunnersResponse;
  const bool has_token = !flags.endpoint.token_file.empty();
  flags.token_is_optional = true;
  const auto list = Connection::With<Runners>(flags, console.interrupt, [](Connection& connection) {
    return connection.client().ListAll<Runners>(v1::ListRunnersRequest(), connection.stop());
  });
  const bool turned_away =
      absl::IsUnauthenticated(list.status()) || absl::IsPermissionDenied(list.status());
  if (!list.ok() && !turned_away) return findings.Problem("Server", list.status());

  findings.Good("Server", flags.endpoint.server + " answers.");
  if (!has_token) return findings.Note("Token", "None is given. Jobs need --token-file.");
  if (!list.ok()) return findings.Problem("Token", list.status());
  findings.Good("Token", "It is accepted.");

  const auto ready =
      std::ranges::count(list->runners(), v1::Runner::STATE_READY, &v1::Runner::state);
  if (ready > 0) return findings.Good("Runners", Count(ready, "runner") + " can take work.");
  findings.Note("Runners", "None that you can see takes work. `faultline runners list` has more.");
}

void CheckRepository(const ConnectionFlags& flags, Findings& findings) {
  const absl::StatusOr<git::Repository> repository = git::Repository::Discover(".");
  if (!repository.ok()) return findings.Note("Repository", MessageOf(repository.status()));

  absl::StatusOr<Submission> job = Submission::Begin({.connection = flags});
  if (!job.ok()) return findings.Problem("Repository", job.status());
  if (const std::string remedy = repository->HowToComplete(); !remedy.empty()) {
    return findings.Note("Repository", "Old commits are missing from the clone." + remedy);
  }
  if (job->spec().project().test_command().empty()) {
    return findings.Note("Repository",
                         "It has no default test command. `faultline init` adds one.");
  }
  findings.Good("Repository", "Its history is whole, and its faultline.toml is sound.");
}

}  // namespace

void AddDoctor(Command& program, const Console& console) {
  Command& command = program.Subcommand("doctor", "Check this host, and say how to mend it");
  ConnectionFlags& flags = command.NewFlags<ConnectionFlags>();
  AddConnectionFlags(command, flags);
  command.Examples(
      {"faultline doctor", "faultline doctor --server grpcs://faultline.example.com:7400"});
  command.OnRun([&] {
    Findings findings;
    if (flags.embedded()) {
      CheckEmbedded(flags, console, findings);
    } else {
      CheckServer(flags, console, findings);
    }
    CheckRepository(flags, findings);
    console.out.Print(findings.page());
    return findings.healthy() ? kExitGood : kExitBad;
  });
}

}  // namespace faultline::cli
