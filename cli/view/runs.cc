#include "cli/view/runs.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/clock.h"
#include "common/text.h"
#include "proof/wording.h"

namespace faultline::cli {
namespace {

Row RunRow(const v1::Run& run) {
  Row row = {run.step(), {ShortId(run.commit()), Tone::kAccent}, OutcomeOf(run)};
  if (run.state() != v1::TASK_STATE_DONE) return row;
  const bool started = run.has_exit_code();
  row.emplace_back(started ? std::to_string(run.exit_code()) : "-");
  row.emplace_back(started ? HumanDuration(FromProto(run.duration())) : "-");
  row.emplace_back(Truncate(NoteOn(run), kMaxNoteBytes), Tone::kFaint);
  return row;
}

// Adds a symptom: where a failure happened, an excerpt, and its message unless the excerpt already
// shows that.
void AddSymptom(Page& page, const v1::Symptom& symptom) {
  if (!symptom.location().empty()) page.AddQuote(symptom.location(), Tone::kFaint);
  page.AddQuote(symptom.excerpt());
  const std::string_view first_line = FirstLine(Trim(symptom.message()));
  if (symptom.excerpt().empty() || !Contains(symptom.excerpt(), first_line)) {
    page.AddQuote(proof::Describe(symptom));
  }
}

void AddRunTable(Page& page, const v1::Job& job) {
  if (job.runs().empty()) return;
  std::vector<Row> rows;
  for (const v1::Run& run : job.runs()) rows.push_back(RunRow(run));
  page.AddGap();
  page.AddTable({"run", "commit", "outcome", "exit", "time"}, rows);
}

// Describes the first run that failed or, if none failed, the first that did not run.
void AddFirstFailure(Page& page, const v1::Job& job) {
  // Skip the "fatal-edit" runs. They check that the test loads the changed code by making that code
  // impossible to load, so they are expected not to pass.
  const auto has_outcome = [](v1::Outcome outcome) {
    return [outcome](const v1::Run& run) {
      return run.outcome() == outcome && !Contains(run.step(), "fatal-edit");
    };
  };
  const auto& runs = job.runs();
  auto run = std::ranges::find_if(runs, has_outcome(v1::OUTCOME_FAILED));
  if (run != runs.end()) {
    const v1::Failure& failure = run->failures(0);
    const std::string others =
        run->failed_cases() > 1 ? fmt::format(" and {} more", run->failed_cases() - 1) : "";
    page.AddGap();
    page.Add({"  ",
              {failure.case_id().empty() ? "The command" : failure.case_id(), Tone::kStrong},
              fmt::format("{} failed in {}:", others, run->step())});
    AddSymptom(page, failure.symptom());
    return;
  }
  run = std::ranges::find_if(runs, has_outcome(v1::OUTCOME_DID_NOT_RUN));
  if (run != runs.end() && !run->obstacle().excerpt().empty()) {
    page.AddGap();
    page.Add({fmt::format("  What stopped {}:", run->step())});
    AddSymptom(page, run->obstacle());
  }
}

}  // namespace

Span OutcomeOf(const v1::Run& run) {
  switch (run.state()) {
    case v1::TASK_STATE_WAITING:
      return {run.attempts() == 0 ? "waiting" : "waiting again", Tone::kFaint};
    case v1::TASK_STATE_RUNNING:
      return {"running", Tone::kStrong};
    case v1::TASK_STATE_DONE:
      break;
    default:
      return {"cancelled", Tone::kFaint};
  }
  if (run.outcome() == v1::OUTCOME_PASSED) return {"passed", Tone::kGood};
  if (run.outcome() == v1::OUTCOME_FAILED) return {"failed", Tone::kBad};
  return {"did not run", Tone::kWarning};
}

std::string NoteOn(const v1::Run& run) {
  if (!run.failures().empty()) return proof::Describe(run.failures(0).symptom());
  if (run.outcome() == v1::OUTCOME_DID_NOT_RUN) return std::string(proof::CauseName(run.cause()));
  return run.passed_cases() > 0 ? Count(run.passed_cases(), "case") : "";
}

void AddRuns(Page& page, const v1::Job& job) {
  AddRunTable(page, job);
  AddFirstFailure(page, job);
}

}  // namespace faultline::cli
