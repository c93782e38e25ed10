#include <cmath>

#include "absl/strings/numbers.h"
#include "cli/admin/admin.h"
#include "cli/admin/api_command.h"
#include "cli/admin/cells.h"
#include "cli/admin/csv.h"
#include "cli/view/times.h"
#include "common/ids.h"
#include "common/text.h"
#include "faultline/v1/usage_service.pb.h"
#include "scheduler/quota.h"

namespace faultline::cli {
namespace {

struct UsageFlags {
  ConnectionFlags connection;
  std::string month;
  bool entries = false;
  bool json = false;
  bool csv = false;
};

std::string Seconds(const google::protobuf::Duration& duration) {
  return fmt::format("{:.3f}", absl::ToDoubleSeconds(FromProto(duration)));
}

std::string YesNo(bool truth) {
  return truth ? "yes" : "no";
}

// Returns how the entry's attempt at a task ended. An operator's correction has no attempt.
std::string EndingOf(const v1::UsageEntry& entry) {
  return entry.attempt() == 0 ? "" : EnumLabel(v1::AttemptEnding_Name(entry.ending()));
}

Page PageOf(const v1::Usage& usage) {
  std::vector<Row> rows;
  for (const v1::UsageTotal& total : usage.totals()) {
    rows.push_back({total.repository(), total.job_kind(), PoolLabel(total.pool(), total.hosted()),
                    std::to_string(total.attempts()), Hours(total.billed()),
                    Hours(total.not_billed())});
  }
  Page page =
      TableOrSentence({"repository", "kind", "pool", "attempts", "billed hours", "not billed"},
                      rows, "Nothing has run.");
  page.AddGap();
  const auto state = scheduler::StateOfQuota(FromProto(usage.billed()), FromProto(usage.quota()));
  page.AddParagraph(
      {fmt::format("Tenant {} in {}: {} sandbox hours billed{}.", usage.tenant(), usage.month(),
                   Hours(usage.billed()),
                   usage.has_quota() ? ", of a quota of " + Hours(usage.quota()) : ""),
       state == scheduler::QuotaState::kNormal ? Tone::kPlain : Tone::kWarning});
  return page;
}

std::string CsvOf(const v1::Usage& usage) {
  std::string csv = CsvLine({"tenant", "month", "repository", "kind", "pool", "hosted", "attempts",
                             "billed_seconds", "not_billed_seconds"});
  for (const v1::UsageTotal& total : usage.totals()) {
    csv += CsvLine({usage.tenant(), usage.month(), total.repository(), total.job_kind(),
                    total.pool(), YesNo(total.hosted()), std::to_string(total.attempts()),
                    Seconds(total.billed()), Seconds(total.not_billed())});
  }
  return csv;
}

Page PageOf(const v1::ListUsageEntriesResponse& list) {
  std::vector<Row> rows;
  for (const v1::UsageEntry& entry : list.entries()) {
    rows.push_back({LocalTime(entry.time()), entry.job_id(), entry.submitter(), entry.job_kind(),
                    PoolLabel(entry.pool(), entry.hosted()), EndingOf(entry),
                    Seconds(entry.sandbox_time()), YesNo(entry.billed()), entry.note()});
  }
  return TableOrSentence(
      {"time", "job", "submitter", "kind", "pool", "ending", "seconds", "billed", "note"}, rows,
      "Nothing has run.");
}

std::string CsvOf(const v1::ListUsageEntriesResponse& list) {
  std::string csv = CsvLine({"time", "job", "task", "attempt", "submitter", "repository", "kind",
                             "runner", "pool", "hosted", "ending", "seconds", "billed", "note"});
  for (const v1::UsageEntry& entry : list.entries()) {
    csv += CsvLine(
        {absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", FromProto(entry.time()), absl::UTCTimeZone()),
         entry.job_id(), std::to_string(entry.task()), std::to_string(entry.attempt()),
         entry.submitter(), entry.repository(), entry.job_kind(), entry.runner_id(), entry.pool(),
         YesNo(entry.hosted()), EndingOf(entry), Seconds(entry.sandbox_time()),
         YesNo(entry.billed()), entry.note()});
  }
  return csv;
}

template <typename Report>
absl::StatusOr<int> Print(const Report& report, const UsageFlags& flags, const Stream& out) {
  if (flags.json) {
    RETURN_IF_ERROR(out.PrintJson(report));
  } else if (flags.csv) {
    RETURN_IF_ERROR(out.WriteAll(CsvOf(report)));
  } else {
    out.Print(PageOf(report));
  }
  return kExitGood;
}

absl::StatusOr<int> ShowUsage(const UsageFlags& flags, Connection& connection, const Stream& out) {
  if (flags.json && flags.csv) return BadInput("give --json or --csv, but not both");
  Client& client = connection.client();
  if (!flags.entries) {
    v1::GetUsageRequest request;
    request.set_month(EscapeBytes(flags.month));
    ASSIGN_OR_RETURN(const v1::Usage usage, client.Call<v1::Usage>(request, connection.stop()));
    return Print(usage, flags, out);
  }
  v1::ListUsageEntriesRequest request;
  request.set_month(EscapeBytes(flags.month));
  ASSIGN_OR_RETURN(const auto all,
                   client.ListAll<v1::ListUsageEntriesResponse>(request, connection.stop()));
  return Print(all, flags, out);
}

void AddCorrect(Command& usage, const Console& console) {
  auto& correct = ApiCommand<v1::CorrectUsageRequest, v1::UsageEntry>::Add(
      usage, "correct", "Add a row to this month's ledger (operators only)", console,
      [](const v1::UsageEntry& entry) {
        return SentencePage(fmt::format("Booked {} hours.", Hours(entry.sandbox_time())));
      });
  Command& command = correct.command();
  std::string& hours = command.NewFlags<std::string>();
  command.Add("--hours N", hours, "Negative for a credit").Required();
  command.Add("--note TEXT", *correct.request().mutable_note(), "The reason for the correction")
      .Required();
  command.Add("--job JOB", *correct.request().mutable_job_id(),
              "The job that the correction concerns");
  command.Examples({"faultline usage correct --tenant shop --hours=-2.5 --note 'Slow runners'"});
  correct.BeforeCall([&hours](v1::CorrectUsageRequest& request) {
    double number = 0;
    if (!absl::SimpleAtod(hours, &number) || !std::isfinite(number)) {
      return BadInput("--hours {} should be a number, such as -2.5", hours);
    }
    *request.mutable_sandbox_time() = ToProto(number * absl::Hours(1));
    request.set_request_id(RandomHex(16));
    return absl::OkStatus();
  });
}

}  // namespace

void AddUsage(Command& program, const Console& console) {
  Command& command = program.Subcommand("usage", "Show a month's sandbox hours");
  UsageFlags& flags = command.NewFlags<UsageFlags>();
  command.Add("--month YYYY-MM", flags.month, "In UTC (default: the current month)");
  command.Add("--entries", flags.entries, "Show each row of the ledger instead of totals");
  command.Add("--json", flags.json, "Print JSON, and nothing else");
  command.Add("--csv", flags.csv, "Print CSV that is safe to open in a spreadsheet");
  AddConnectionFlags(command, flags.connection);
  command.Examples(
      {"faultline usage", "faultline usage --month 2026-03 --entries --csv > march.csv"});
  command.OnRun([&] {
    return Connection::With<int>(flags.connection, console.interrupt, [&](Connection& connection) {
      return ShowUsage(flags, connection, console.out);
    });
  });
  AddCorrect(command, console);
}

}  // namespace faultline::cli
