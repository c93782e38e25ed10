#include "runner/tools/journal.h"

#include "common/messages.h"
#include "common/text.h"

namespace faultline::runner {
namespace {

// This is several times the number of cases that fit in a result.
constexpr std::size_t kMaxEntries = 500'000;

Report Unreadable(std::string_view why) {
  Report report;
  report.set_started(true);
  AddObstacle(report, MakeObstacle(v1::CAUSE_NO_REPORT,
                                   fmt::format("the test tool's report is unusable: {}", why)));
  return report;
}

}  // namespace

Report ReadJournal(const ToolArtifacts& artifacts) {
  const absl::StatusOr<std::string> journal = artifacts.Read("journal");
  if (absl::IsNotFound(journal.status())) return {};
  if (!journal.ok()) return Unreadable(MessageOf(journal.status()));

  Report report;
  std::string_view rest = *journal;
  // Ignore text after the last line end: the process died while writing it.
  for (std::size_t count = 0; Contains(rest, "\n"); ++count) {
    if (count == kMaxEntries) {
      return Unreadable(fmt::format("it has more than the limit of {} entries", kMaxEntries));
    }
    const std::string_view line = rest.substr(0, rest.find('\n'));
    Report entry;
    if (!FromJson(line, entry).ok()) return Unreadable("something else wrote to it");
    report.MergeFrom(entry);
    rest.remove_prefix(line.size() + 1);
  }
  return report;
}

}  // namespace faultline::runner
