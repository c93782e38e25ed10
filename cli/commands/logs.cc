#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/commands/flags.h"
#include "cli/view/runs.h"
#include "common/signals.h"
#include "common/text.h"

namespace faultline::cli {
namespace {

constexpr absl::Duration kFollowEvery = absl::Milliseconds(300);

struct LogsFlags {
  ConnectionFlags connection;
  std::string job;
  std::string step;
  uint32_t attempt = 0;
  bool follow = false;
  bool raw = false;
};

// Returns the run whose name (its "step", such as "before/1") is `step`, or all of the job's runs
// if `step` is empty.
absl::StatusOr<std::vector<v1::Run>> ChosenRuns(const v1::Job& job, const std::string& step) {
  std::vector<v1::Run> chosen;
  std::vector<std::string> steps;
  for (const v1::Run& run : job.runs()) {
    steps.push_back(run.step());
    if (step.empty() || run.step() == step) chosen.push_back(run);
  }
  if (steps.empty()) return BadInput("job {} has no runs", job.id());
  if (chosen.empty()) {
    return BadInput("job {} has no run '{}', but has {}", job.id(), step, SummarizeList(steps, 12));
  }
  return chosen;
}

absl::Status PrintLog(const v1::Run& run, const LogsFlags& flags, Connection& connection,
                      const Stream& out) {
  v1::ReadLogRequest request;
  request.set_job_id(EscapeBytes(flags.job));
  request.set_task(run.task());
  request.set_attempt(flags.attempt);
  while (true) {
    ASSIGN_OR_RETURN(const auto log,
                     connection.client().Call<v1::ReadLogResponse>(request, connection.stop()));
    const bool last = log.complete() || !flags.follow;
    // Print only whole lines, so that no character or escape sequence is split.
    std::string_view data = log.data();
    if (!last) data = data.substr(0, data.rfind('\n') + 1);
    out.Write(flags.raw ? std::string(data) : Printable(data));
    if (last) {
      if (!flags.raw && !data.empty() && !data.ends_with('\n')) out.Write("\n");
      return absl::OkStatus();
    }
    request.set_attempt(log.attempt());
    request.set_offset(request.offset() + data.size());
    if (!SleepFor(kFollowEvery, connection.stop())) return absl::CancelledError("interrupted");
  }
}

absl::StatusOr<int> PrintLogs(const LogsFlags& flags, Connection& connection, const Stream& out) {
  if (flags.raw && out.is_terminal()) {
    return BadInput(
        "--raw would let the test's output control this terminal; send it to a file or a pipe");
  }
  const absl::StatusOr<v1::Job> job = connection.client().GetJob(flags.job, connection.stop());
  RETURN_IF_ERROR(WithContext(job.status(), "job " + flags.job));
  ASSIGN_OR_RETURN(const std::vector<v1::Run> runs, ChosenRuns(*job, flags.step));
  for (const v1::Run& run : runs) {
    if (flags.step.empty()) {
      Page heading;
      heading.Add({{fmt::format("==> {} ", run.step()), Tone::kStrong}, OutcomeOf(run)});
      out.Print(heading);
    }
    RETURN_IF_ERROR(PrintLog(run, flags, connection, out));
  }
  return kExitGood;
}

}  // namespace

void AddLogs(Command& program, const Console& console) {
  Command& command = program.Subcommand("logs", "Print what a job's runs wrote");
  LogsFlags& flags = command.NewFlags<LogsFlags>();
  command.Add("JOB", flags.job, "The job's id").Required();
  command.Add("RUN", flags.step, "One run, as the job's table names it (default: all)");
  command.Add("--attempt N", flags.attempt, "An earlier attempt of the run (default: the latest)");
  command.Add("-f,--follow", flags.follow, "Keep printing until the run ends");
  command.Add("--raw", flags.raw, "The exact bytes, control codes included");
  AddConnectionFlags(command, flags.connection);
  command.Examples({"faultline logs 12", "faultline logs 12 before/1 --follow",
                    "faultline logs 12 fix/2 --raw > run.log"});
  command.OnRun([&] {
    return Connection::With<int>(flags.connection, console.interrupt, [&](Connection& connection) {
      return PrintLogs(flags, connection, console.out);
    });
  });
}

}  // namespace faultline::cli
