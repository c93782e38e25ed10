// Backfill: which past fixes came with tests? When the job ends, the coordinator starts a job for
// each of them, to prove that its tests fail before it and pass on it.
#include <fmt/core.h>

#include "common/clock.h"
#include "common/text.h"
#include "proof/field_validation.h"
#include "proof/job_kinds.h"
#include "proof/task_building.h"

namespace faultline::proof {
namespace {

constexpr uint32_t kDefaultFixes = 200;
constexpr uint32_t kMaxFixes = 1000;
constexpr std::size_t kMaxBackfillSpecBytes = std::size_t{32} << 10;

const v1::Fixes* ListFixes(Planner& planner) {
  const v1::BackfillSpec& spec = planner.spec().backfill();
  v1::InspectTask task;
  v1::ListFixes& question = *task.mutable_list_fixes();
  question.set_on(spec.on());
  *question.mutable_since() = spec.since();
  question.set_limit(spec.max_fixes() == 0 ? kDefaultFixes : spec.max_fixes());
  question.set_any_message(spec.any_message());
  if (planner.spec().has_project()) *question.mutable_project() = planner.spec().project();
  const v1::InspectResult* answer = planner.Inspect("list/fixes", std::move(task));
  return answer == nullptr ? nullptr : &answer->fixes();
}

}  // namespace

absl::Status ValidateBackfill(const v1::JobSpec& spec) {
  return ValidateRevisions({spec.backfill().on()});
}

Decision PlanBackfill(Planner& planner) {
  const v1::BackfillSpec& spec = planner.spec().backfill();
  if (!spec.has_since()) return Conclusion::Refusal("The backfill names no date to start from.");
  if (spec.max_fixes() > kMaxFixes) {
    return Conclusion::Refusal(fmt::format("A backfill takes at most {} fixes.", kMaxFixes));
  }
  if (planner.spec().ByteSizeLong() > kMaxBackfillSpecBytes) {
    return Conclusion::Refusal(fmt::format(
        "A backfill's command, variables and settings go into a job for each fix, and may take at "
        "most {} KiB.",
        kMaxBackfillSpecBytes / 1024));
  }
  const v1::Fixes* fixes = ListFixes(planner);
  if (fixes == nullptr) return kWaiting;
  // A spec with an `admission` asks the coordinator to prove and store each fix's tests, so it
  // needs a test command.
  if (planner.spec().has_admission()) {
    if (Decision refusal = RequireCommand(planner.spec(), fixes->project())) return refusal;
  }

  v1::Job& findings = planner.findings();
  *findings.mutable_fixes() = fixes->commits();
  *findings.mutable_warnings() = fixes->warnings();
  if (fixes->more()) {
    findings.add_warnings(
        "There are older fixes too. Raise --max-fixes, or run this again with --on set to the "
        "oldest one listed.");
  }
  const std::string reason = fmt::format(
      "Of {} since {}, {} changed both source and tests{}.", Count(fixes->examined(), "commit"),
      absl::FormatTime("%Y-%m-%d", FromProto(spec.since()), absl::UTCTimeZone()),
      fixes->commits_size(), spec.any_message() ? "" : " and mentioned a fix");
  return Conclusion::Of(fixes->commits().empty() ? v1::VERDICT_SKIPPED : v1::VERDICT_FOUND, reason);
}

}  // namespace faultline::proof
