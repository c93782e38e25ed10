#include "cli/view/strength.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/view/runs.h"
#include "common/text.h"

namespace faultline::cli {
namespace {

Span MutantState(const v1::MutantResult& result, const v1::Job& job) {
  switch (result.state()) {
    case v1::MutantResult::STATE_CAUGHT:
      return {"caught", Tone::kGood};
    case v1::MutantResult::STATE_SURVIVED:
      return {"survived", Tone::kBad};
    case v1::MutantResult::STATE_NOT_RUN:
      return {"did not run", Tone::kWarning};
    default:
      const auto run = std::ranges::find(job.runs(), result.step(), &v1::Run::step);
      return OutcomeOf(run == job.runs().end() ? v1::Run() : *run);
  }
}

std::string MutantPlace(const v1::Mutant& mutant) {
  return fmt::format("{}:{}:{}", mutant.path(), mutant.line(), mutant.column());
}

Row MutantRow(const v1::MutantResult& result, const v1::Job& job) {
  const v1::Splice& splice = result.mutant().splice();
  // A runner that was started with --withhold sends no source text.
  const std::string change = splice.old_text().empty() ? result.mutant().mutator()
                                                       : fmt::format("{} to {}", splice.old_text(),
                                                                     Trim(splice.new_text()));
  return {result.step(),
          {MutantPlace(result.mutant()), Tone::kAccent},
          change,
          MutantState(result, job),
          {Truncate(result.note(), kMaxNoteBytes), Tone::kFaint}};
}

void AddSurvivor(Page& page, const v1::Mutant& mutant) {
  page.AddGap();
  page.Add({"  ", {MutantPlace(mutant), Tone::kStrong}, " survived:"});
  page.AddQuote(fmt::format("- {}", Trim(mutant.original_line())), Tone::kBad);
  page.AddQuote(fmt::format("+ {}", Trim(mutant.mutated_line())), Tone::kGood);
}

}  // namespace

void AddStrength(Page& page, const v1::Job& job) {
  if (job.strength().mutants().empty()) return;

  std::vector<Row> rows;
  for (const v1::MutantResult& result : job.strength().mutants())
    rows.push_back(MutantRow(result, job));
  page.AddGap();
  page.AddTable({"run", "place", "change", "result"}, rows);
  if (job.state() == v1::JOB_STATE_OPEN) return;
  for (const v1::MutantResult& result : job.strength().mutants()) {
    if (result.state() == v1::MutantResult::STATE_SURVIVED) AddSurvivor(page, result.mutant());
  }
}

}  // namespace faultline::cli
