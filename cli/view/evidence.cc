#include "cli/view/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/view/times.h"
#include "common/rules_version.h"
#include "common/text.h"

namespace faultline::cli {
namespace {

using Report = v1::EvidenceReport;

constexpr int kMaxShown = 50;

// Returns the overall result. VERIFIED means that a trusted key signed the bundle, and CONSISTENT
// that no key was given to check against. A gap is a stored verdict whose job had been deleted. The
// rules are the logic that turns runs into a verdict. They have versions, and a verdict can be
// recomputed only by the version that made it.
Span Headline(const Report& report) {
  if (report.signature() == Report::SIGNATURE_BROKEN) return {"BROKEN", Tone::kBad};
  if (!report.differences().empty()) return {"DIFFERS", Tone::kBad};
  const bool trusted = report.signature() == Report::SIGNATURE_TRUSTED;
  std::string words = trusted ? "VERIFIED" : "CONSISTENT";
  if (!report.gaps().empty()) words += ", with " + Count(report.gaps_size(), "gap");
  uint32_t not_recomputed = 0;
  for (const auto& [rules, verdicts] : report.verdicts_by_other_rules()) not_recomputed += verdicts;
  if (not_recomputed > 0) {
    words += fmt::format(", with {} by other rules", Count(not_recomputed, "verdict"));
  }
  return {words,
          trusted && report.gaps().empty() && not_recomputed == 0 ? Tone::kGood : Tone::kWarning};
}

void AddList(Page& page, const google::protobuf::RepeatedPtrField<std::string>& items, Tone tone) {
  page.AddGap();
  for (int i = 0; i < std::min(items.size(), kMaxShown); ++i) page.AddParagraph({items[i], tone});
  if (items.size() > kMaxShown) {
    page.AddParagraph(fmt::format("--json lists {} more.", items.size() - kMaxShown));
  }
}

// The "memory" row counts the stored regression tests, the incidents (recorded bugs) and the
// commits' pre-merge checks. A check is waived if a user allowed the merge despite its result.
void AddContents(Page& page, const Report& report) {
  const v1::EvidenceHeader& header = report.header();
  page.AddTable(
      {},
      {{"tenant", header.tenant()},
       {"repository", header.repository().empty() ? "all" : header.repository()},
       {"exported", fmt::format("{} by {}", LocalTime(header.create_time()), header.exporter())},
       {"key", header.public_key()},
       {"rules", fmt::format("version {}", header.rules_version())},
       {"memory",
        fmt::format("{}, {}, {} ({} waived), {}", Count(report.tests(), "test"),
                    Count(report.incidents(), "incident"), Count(report.checks(), "check"),
                    report.waivers(), Count(report.audit_events(), "audit event"))},
       {"recomputed",
        fmt::format("{}, from {} with {}", Count(report.verdicts(), "verdict"),
                    Count(report.jobs(), "job"), Count(report.results(), "result"))}});
}

void AddOtherRules(Page& page, const Report& report) {
  const std::map<uint32_t, uint32_t> in_order(report.verdicts_by_other_rules().begin(),
                                              report.verdicts_by_other_rules().end());
  for (const auto& [rules, verdicts] : in_order) {
    page.AddGap();
    page.AddParagraph(
        {fmt::format("Not recomputed: {} by version {} of the rules, as this program has version "
                     "{}. The signature covers these jobs, the stored tests agree with them, and "
                     "each proof has its failing and passing runs. To recompute them, verify with "
                     "a Faultline that has version {}.",
                     Count(verdicts, "verdict"), rules, kRulesVersion, rules),
         Tone::kWarning});
  }
}

void AddReport(Page& page, const Report& report) {
  page.Add({Headline(report)});
  page.AddGap();
  if (report.signature() != Report::SIGNATURE_BROKEN) AddContents(page, report);
  AddOtherRules(page, report);
  if (!report.differences().empty()) AddList(page, report.differences(), Tone::kBad);
  if (!report.gaps().empty()) AddList(page, report.gaps(), Tone::kWarning);
}

}  // namespace

Page VerifiedPage(const Report& report) {
  Page page;
  AddReport(page, report);
  if (report.signature() == Report::SIGNATURE_SELF_CONSISTENT) {
    page.AddGap();
    page.AddParagraph(
        {"Without --key the signature shows integrity only, and not who made the bundle: anyone "
         "could have changed it and signed it again. Get the key from `faultline evidence key`.",
         Tone::kWarning});
  }
  return page;
}

Page ExportedPage(const Report& report, const std::string& file) {
  Page page;
  page.AddParagraph(fmt::format("Wrote {}.", file));
  page.AddGap();
  AddReport(page, report);
  return page;
}

}  // namespace faultline::cli
