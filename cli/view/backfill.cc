// Shows a backfill: past fixes, and whether their tests were proven and added to the test memory
// (the stored regression tests).

#include "cli/view/backfill.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>

#include "absl/strings/ascii.h"
#include "cli/view/job_page.h"
#include "common/clock.h"
#include "common/text.h"
#include "proof/wording.h"

namespace faultline::cli {
namespace {

constexpr std::size_t kMaxFixSubjectBytes = 60;

Row FixRow(const v1::Commit& fix) {
  return {{ShortId(fix.id()), Tone::kAccent},
          absl::FormatTime("%Y-%m-%d", FromProto(fix.time()), absl::UTCTimeZone()),
          Truncate(fix.subject(), kMaxFixSubjectBytes)};
}

Span ResultOf(const BackfillResult& result) {
  if (result.proof != nullptr) return JobStatusLabel(*result.proof);
  return result.in_memory ? Span("KNOWN", Tone::kGood) : Span("NOT STARTED", Tone::kWarning);
}

std::string Counts(const std::vector<BackfillResult>& results) {
  std::map<std::string, int> by_result;
  std::size_t tests = 0;
  for (const BackfillResult& result : results) {
    ++by_result[absl::AsciiStrToLower(ResultOf(result).text)];
    tests += result.new_tests;
  }
  std::vector<std::string> counts;
  counts.reserve(by_result.size());
  for (const auto& [name, count] : by_result) counts.push_back(fmt::format("{} {}", count, name));
  return fmt::format("{}. The memory gained {}.", SummarizeList(counts, counts.size()),
                     Count(tests, "test"));
}

}  // namespace

std::vector<BackfillResult> ResultsOf(const v1::Job& backfill,
                                      const std::vector<v1::Job>& follow_ups,
                                      const std::set<std::string>& guarded_fixes) {
  std::map<std::string_view, const v1::Job*> proofs;
  for (const v1::Job& job : follow_ups) {
    if (job.spec().has_time_travel()) proofs[job.spec().time_travel().fix().revision()] = &job;
  }

  std::vector<BackfillResult> results;
  for (const v1::Commit& fix : backfill.fixes()) {
    BackfillResult& result = results.emplace_back(
        BackfillResult{.fix = &fix, .in_memory = guarded_fixes.contains(fix.id())});
    if (!proofs.contains(fix.id())) continue;
    result.proof = proofs.at(fix.id());
    result.new_tests = std::ranges::count_if(
        result.proof->proofs(), [](const v1::RememberedTest& test) { return !test.id().empty(); });
    result.in_memory = result.new_tests > 0;
  }
  return results;
}

void AddFixes(Page& page, const v1::Job& backfill) {
  if (backfill.fixes().empty()) return;
  std::vector<Row> rows;
  for (const v1::Commit& fix : backfill.fixes()) rows.push_back(FixRow(fix));
  page.AddGap();
  page.AddTable({"fix", "date", "subject"}, rows);
}

Page FollowUpLine(const v1::Job& job, std::size_t left) {
  Page page;
  page.Add({JobStatusLabel(job),
            fmt::format("  {} of ", proof::KindName(job.spec())),
            {ShortId(job.commit().id()), Tone::kAccent},
            " " + Truncate(job.commit().subject(), kMaxFixSubjectBytes),
            {fmt::format("  ({} to go)", left), Tone::kFaint}});
  return page;
}

Page BackfillPage(const v1::Job& backfill, const std::vector<BackfillResult>& results,
                  absl::Duration took) {
  std::vector<Row> rows;
  rows.reserve(results.size());
  for (const BackfillResult& result : results) {
    Row& row = rows.emplace_back(FixRow(*result.fix));
    row.insert(row.end() - 1,
               {ResultOf(result), result.new_tests > 0 ? std::to_string(result.new_tests) : "",
                result.proof != nullptr ? result.proof->id() : ""});
  }
  Page page;
  page.Add({{"Backfill", Tone::kStrong}});
  page.AddGap();
  page.AddTable({"fix", "date", "verdict", "tests", "job", "subject"}, rows);
  page.AddGap();
  page.AddParagraph(backfill.reason());
  page.AddParagraph({Counts(results), Tone::kStrong});
  for (const std::string& warning : backfill.warnings()) {
    page.AddParagraph({"Warning: " + warning, Tone::kWarning});
  }
  page.AddGap();
  page.AddParagraph(
      {fmt::format("It took {}. Reasons: faultline jobs show JOB", HumanDuration(took)),
       Tone::kFaint});
  return page;
}

}  // namespace faultline::cli
