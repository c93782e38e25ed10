#include "proof/bisection/prober.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "common/text.h"
#include "proof/bisection/limits.h"
#include "proof/bisection/line.h"
#include "proof/repeats.h"
#include "proof/wording.h"

namespace faultline::proof::bisection {
namespace {

int MaxRuns(const v1::BisectionSpec& spec) {
  if (spec.max_runs() == 0) return kDefaultRuns;
  return static_cast<int>(std::clamp(spec.max_runs(), kMinRuns, kMaxRuns));
}

std::string Tell(const Reading& reading) {
  if (reading.state == v1::Probe::STATE_GOOD) return "passed";
  return fmt::format("{} ({})", reading.failure != nullptr ? "failed" : "did not run",
                     reading.Note());
}

std::optional<std::string> Disagreement(const std::string& commit, const Reading& first,
                                        const Reading& again) {
  if (again.lost()) {
    return fmt::format("The test could not be run again on {} ({}). {}", ShortId(commit),
                       again.Note(), Advice(v1::CAUSE_INFRASTRUCTURE));
  }
  const bool agree = first.state == again.state && (first.state != v1::Probe::STATE_BAD ||
                                                    FailInTheSameCases(*first.run, *again.run));
  if (agree) return std::nullopt;
  return fmt::format(
      "The test is flaky: on {} it {}, and when run again it {}{}. Take out what varies from run "
      "to run, such as time, order or randomness.",
      ShortId(commit), Tell(first), Tell(again),
      first.state == again.state ? " in other cases" : "");
}

}  // namespace

Prober::Prober(Planner& planner, const v1::Fix& fix)
    : planner_(planner),
      fix_(fix),
      files_(planner.spec(), fix),
      max_runs_(MaxRuns(planner.spec().bisection())) {
  const v1::RunResult* before = Run(fix.before().id(), /*isolated=*/false, 1);
  const v1::RunResult* on_fix = Run(fix.commit().id(), /*isolated=*/false, 1);
  if (before == nullptr || on_fix == nullptr) return;
  if (MayHaveVaryingIds(*before, *on_fix)) {
    const v1::RunResult* again = Run(fix.commit().id(), /*isolated=*/false, 2);
    if (again == nullptr) return;
    varying_ = VaryingIds(std::vector{on_fix, again});
    before = Normalize(before);
    on_fix = Normalize(on_fix);
  }
  Bug bug(*before, *on_fix);
  const std::optional<bool> added = files_.AddFilesOf(planner, bug.failures());
  if (!added) return;
  carries_more_ = *added;
  doubt_ = bug_.emplace(std::move(bug)).Problem();
}

std::optional<Reading> Prober::Probe(const std::string& commit) {
  const v1::RunResult* run = Run(commit, /*isolated=*/false, 1);
  if (run == nullptr || !bug_) return std::nullopt;

  std::optional<Reading> reading = bug_->Read(*run);
  if (FailedToLoad(*run) && files_.CutDownRunAt(commit, bug_->failures())) {
    reading = ProbeCutDown(commit, *reading);
  }
  if (!reading || reading->state != v1::Probe::STATE_BAD) return reading;

  const std::optional<bool> same = HasTheSameSymptom(*reading->failure);
  if (!same) return std::nullopt;
  reading->same_symptom = *same;
  return reading;
}

std::optional<Reading> Prober::ProbeCutDown(const std::string& commit, const Reading& whole) {
  const v1::RunResult* run = Run(commit, /*isolated=*/true, 1);
  const v1::RunResult* before = Run(fix_.before().id(), /*isolated=*/true, 1);
  const v1::RunResult* on_fix = Run(fix_.commit().id(), /*isolated=*/true, 1);
  if (run == nullptr || before == nullptr || on_fix == nullptr) return std::nullopt;

  // The cut may take something that matters, so what is left must still tell the fix from the bug.
  for (const auto& [control, expected] : {std::pair(bug_->Read(*before), v1::Probe::STATE_BAD),
                                          std::pair(bug_->Read(*on_fix), v1::Probe::STATE_GOOD)}) {
    if (control.lost()) return control;
    if (control.state != expected) return Reading{v1::Probe::STATE_UNTESTABLE, whole.run};
  }
  Reading reading = bug_->Read(*run);
  reading.isolated = true;
  return reading;
}

std::optional<bool> Prober::HasTheSameSymptom(const v1::Failure& failure) {
  const Bug::Likeness likeness = bug_->Compare(failure);
  if (likeness != Bug::Likeness::kSameType) return likeness == Bug::Likeness::kSame;

  // Another message means nothing if the message is never the same twice.
  const std::string& before = fix_.before().id();
  const v1::RunResult* run = Run(before, /*isolated=*/false, 2);
  if (run == nullptr) return std::nullopt;
  const Reading again = bug_->Read(*run);
  if (!doubt_) doubt_ = Disagreement(before, bug_->Read(*Run(before, false, 1)), again);
  return again.state != v1::Probe::STATE_BAD ||
         bug_->Compare(*again.failure) != Bug::Likeness::kSame;
}

bool Prober::Confirm(const std::string& commit, const Reading& reading) {
  std::vector<const v1::RunResult*> runs;
  for (int number = 2; number <= 1 + kRunsToConfirm; ++number) {
    runs.push_back(Run(commit, reading.isolated, number));
  }
  if (std::ranges::count(runs, nullptr) > 0) return false;
  for (const v1::RunResult* run : runs) {
    if (!doubt_) doubt_ = Disagreement(commit, reading, bug_->Read(*run));
  }
  return true;
}

// A lost run is given one more try. That is not counted, so that it changes nothing if it succeeds.
const v1::RunResult* Prober::Run(const std::string& commit, bool isolated, int number) {
  // A probe that ran ahead before those files were known is another task.
  std::string name = StepName(commit) + (carries_more_ ? "/with-tests" : "");
  if (commit == fix_.before().id()) name = "before";
  if (commit == fix_.commit().id()) name = "fix";
  const std::string step = fmt::format("{}/{}{}", name, isolated ? "cut/" : "", number);
  const auto task = [&] {
    return isolated ? *files_.CutDownRunAt(commit, bug_->failures()) : files_.RunAt(commit);
  };

  counted_.insert(step);
  const v1::RunResult* run = Ask(step, task);
  if (run == nullptr || run->cause() != v1::CAUSE_INFRASTRUCTURE) return run;
  return Ask(step + "/again", task);
}

const v1::RunResult* Prober::Ask(const std::string& step, RunTaskRef task) {
  const v1::RunResult* run = planner_.Run(step, task);
  if (run == nullptr) unfinished_.insert(step);
  return Normalize(run);
}

const v1::RunResult* Prober::Normalize(const v1::RunResult* run) {
  if (run == nullptr || varying_.empty()) return run;
  return &normalized_.emplace_back(varying_.Normalize(*run));
}

}  // namespace faultline::proof::bisection
