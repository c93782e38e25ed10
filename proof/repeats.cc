#include "proof/repeats.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "common/text.h"

namespace faultline::proof {

Repeats::Repeats(std::vector<const v1::RunResult*> runs) : runs_(std::move(runs)), varying_(runs_) {
  if (varying_.empty()) return;
  for (const v1::RunResult*& run : runs_) {
    run = normalized_.emplace_back(std::make_shared<v1::RunResult>(Normalize(*run))).get();
  }
}

int Repeats::Count(v1::Outcome outcome) const {
  return static_cast<int>(std::ranges::count(runs_, outcome, &v1::RunResult::outcome));
}

bool Repeats::AllPassed() const {
  return Count(v1::OUTCOME_PASSED) == std::ssize(runs_);
}

bool Repeats::AllFailedAlike() const {
  return std::ranges::all_of(runs_, [this](const v1::RunResult* run) {
    return run->outcome() == v1::OUTCOME_FAILED && FailInTheSameCases(*run, first());
  });
}

const v1::RunResult* Repeats::NotRun() const {
  const auto found = std::ranges::find(runs_, v1::OUTCOME_DID_NOT_RUN, &v1::RunResult::outcome);
  return found == runs_.end() ? nullptr : *found;
}

std::string Repeats::Summary() const {
  const int passed = Count(v1::OUTCOME_PASSED);
  const int failed = Count(v1::OUTCOME_FAILED);
  const std::size_t total = runs_.size();
  if (NotRun() != nullptr) {
    return fmt::format("did not run {} of {} times", Count(v1::OUTCOME_DID_NOT_RUN), total);
  }
  if (failed == 0) return fmt::format("passed {} of {} times", passed, total);
  if (passed > 0) return fmt::format("failed {} and passed {} of {} times", failed, passed, total);
  return fmt::format("failed {} of {} times{}", failed, total,
                     AllFailedAlike() ? "" : ", but not in the same cases each time");
}

std::optional<Repeats> Repeat(Planner& planner, std::string_view name, int times, RunTaskRef task) {
  std::vector<const v1::RunResult*> runs;
  for (int number = 1; number <= times; ++number) {
    runs.push_back(planner.Run(fmt::format("{}/{}", name, number), [&] {
      v1::RunTask asked = task.Get();
      // Recording which paths a run uses slows it down, and callers need that only for the first
      // run.
      if (number > 1) asked.clear_watched_paths();
      return asked;
    }));
  }
  if (std::ranges::count(runs, nullptr) > 0) return std::nullopt;
  return Repeats(std::move(runs));
}

std::optional<Repeats> ControlFor(Planner& planner, std::string_view step, RunTaskRef task,
                                  const v1::RunResult& green, const v1::RunResult& red) {
  if (!MayHaveVaryingIds(red, green)) return Repeats({&green});
  const v1::RunResult* again = planner.Run(fmt::format("{}/2", step), task);
  if (again == nullptr) return std::nullopt;
  return Repeats({&green, again});
}

bool FailInTheSameCases(const v1::RunResult& one, const v1::RunResult& other) {
  return std::ranges::equal(one.failures(), other.failures(),
                            [](const v1::Failure& left, const v1::Failure& right) {
                              // A failure of the whole command has no case id, so compare its kind.
                              return left.case_id() == right.case_id() &&
                                     (!left.case_id().empty() || left.kind() == right.kind());
                            });
}

std::vector<std::string> CasesNotSeenToPass(const v1::RunResult& red, const v1::RunResult& green) {
  const std::set<std::string_view> passed(green.passed_cases().begin(), green.passed_cases().end());
  std::vector<std::string> unseen;
  for (const v1::Failure& failure : red.failures()) {
    if (!failure.case_id().empty() && !passed.contains(failure.case_id())) {
      unseen.push_back(failure.case_id());
    }
  }
  std::ranges::sort(unseen);
  return unseen;
}

std::string LeftOutCaveat(const v1::RunResult& green, const v1::RunResult& control) {
  const Repeats both({&control, &green});
  std::vector<std::string> left_out;
  std::ranges::set_difference(both.first().passed_cases(), both.runs().back()->passed_cases(),
                              std::back_inserter(left_out));
  if (left_out.empty()) return "";
  return fmt::format(" It left out {} there, and a case that is skipped catches nothing.",
                     SummarizeList(left_out));
}

}  // namespace faultline::proof
