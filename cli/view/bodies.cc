#include "cli/view/bodies.h"

#include "cli/view/backfill.h"
#include "cli/view/bisection.h"
#include "cli/view/drafts.h"
#include "cli/view/guard.h"
#include "cli/view/job_page.h"
#include "cli/view/runs.h"
#include "cli/view/strength.h"

namespace faultline::cli {
namespace {

// Each part with its verdict, and with its reason where that calls for action.
void AddParts(Page& page, const v1::Job& job) {
  std::vector<Row> rows;
  for (const v1::PartVerdict& part : job.parts()) {
    rows.push_back({VerdictLabel(part.verdict()), part.name()});
  }
  page.AddGap();
  page.AddTable({}, rows);
  for (const v1::PartVerdict& part : job.parts()) {
    if (part.reason().empty() || VerdictLabel(part.verdict()).tone == Tone::kGood) continue;
    page.AddGap();
    page.Add({{part.name(), Tone::kStrong}});
    page.AddParagraph(part.reason());
  }
}

}  // namespace

void AddBody(Page& page, const v1::Job& job) {
  AddChange(page, job);
  if (job.spec().has_guard() || job.spec().has_health()) {
    AddMemoryTests(page, job);
    return;
  }
  if (!job.parts().empty()) {
    AddParts(page, job);
    return;
  }
  switch (job.spec().kind_case()) {
    case v1::JobSpec::kMutation:
      AddStrength(page, job);
      break;
    case v1::JobSpec::kBisection:
      AddBisection(page, job);
      break;
    case v1::JobSpec::kBackfill:
      AddFixes(page, job);
      break;
    case v1::JobSpec::kDraft:
      AddDrafts(page, job);
      break;
    default:
      AddRunTable(page, job);
      AddFirstFailure(page, job);
  }
}

}  // namespace faultline::cli
