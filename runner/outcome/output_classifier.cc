#include "runner/outcome/output_classifier.h"

#include <fmt/format.h>
#include <re2/set.h>

#include <algorithm>

#include "common/text.h"
#include "runner/ecosystems/toolsets.h"
#include "runner/outcome/printed_errors.h"

namespace faultline::runner {
namespace {

using Meaning = OutputPattern::Meaning;

constexpr std::size_t kMaxMatchedLineBytes = 400;

// Matches a line against the output patterns of the shell and of all languages at once.
class OutputPatternTable {
 public:
  OutputPatternTable() {
    Add({R"(\S*sh: 0: (cannot|Can't) open )", Meaning::kCouldNotLoad, v1::CAUSE_NOTHING_MATCHED});
    Add({R"(\S+: (\d+: Syntax error: |line \d+: syntax error ))", Meaning::kCouldNotLoad,
         v1::CAUSE_COLLECTION_ERROR});
    Add({R"(\S+: ((line )?\d+: )?\S+: (command )?not found$)", Meaning::kCouldNotLoad,
         v1::CAUSE_TOOL_MISSING});
    for (const Toolset* toolset : Toolsets()) {
      for (const OutputPattern& match : toolset->messages.output_patterns) Add(match);
    }
    patterns_.Compile();
  }

  const OutputPattern* Find(std::string_view line) const {
    std::vector<int> matches;
    if (!patterns_.Match({line.data(), line.size()}, &matches)) return nullptr;
    return &entries_[std::ranges::min(matches)];
  }

 private:
  void Add(const OutputPattern& match) {
    if (patterns_.Add(match.pattern, nullptr) >= 0) entries_.push_back(match);
  }

  RE2::Set patterns_{RE2::Latin1, RE2::ANCHOR_START};
  std::vector<OutputPattern> entries_;
};

}  // namespace

void OutputClassifier::OnLine(std::string_view line) {
  static const OutputPatternTable kTable;
  line = line.substr(0, kMaxMatchedLineBytes);
  const OutputPattern* match = line.empty() ? nullptr : kTable.Find(line);
  if (match == nullptr) return;

  const auto keep_first = [&](std::optional<Obstacle>& kept) {
    if (!kept) kept = MakeObstacle(match->cause, fmt::format("it printed: {}", Trim(line)));
  };
  switch (match->meaning) {
    case Meaning::kBegan:
      unfinished_ = true;
      return;
    case Meaning::kInvalidatesRun:
      return keep_first(invalidating_);
    case Meaning::kCouldNotLoad:
      return keep_first(could_not_load_);
    case Meaning::kNothingFailed:
      nothing_failed_ = true;
      return;
    case Meaning::kPassed:
      passed_ = true;
      break;
    case Meaning::kFailed:
      if (failed_.empty()) failed_ = Trim(line);
      break;
    case Meaning::kNothingRan:
      keep_first(nothing_ran_);
      break;
  }
  unfinished_ = false;
}

std::optional<Obstacle> OutputClassifier::FindContradiction(bool exited_zero) const {
  if (invalidating_) return invalidating_;
  if (!exited_zero && could_not_load_) return could_not_load_;
  if (unfinished_) {
    return MakeObstacle(v1::CAUSE_EARLY_EXIT, "a test tool began but never finished");
  }
  if (!failed_.empty()) {
    if (!exited_zero) return std::nullopt;
    return MakeObstacle(v1::CAUSE_NO_REPORT, "it exited with code 0, but printed: " + failed_);
  }
  // A command may run several tools, so one that ran nothing is harmless if another passed. A
  // summary that only reports no failure counts as a pass unless a line mentions skipped tests.
  const bool skipped = nothing_ran_ && nothing_ran_->cause() == v1::CAUSE_SKIPPED;
  if (passed_ || (nothing_failed_ && !skipped)) return std::nullopt;
  return nothing_ran_;
}

void ClassifyCaseOutputs(Report& report) {
  for (Case& each : *report.mutable_cases()) {
    if (each.output().empty() || each.state() == STATE_SKIPPED) continue;
    OutputClassifier classifier;
    for (const std::string_view line : Lines(each.output())) classifier.OnLine(line);
    std::optional<Obstacle> contradiction =
        classifier.FindContradiction(each.state() == STATE_PASSED);
    const bool unexplained =
        each.state() == STATE_FAILED && each.kind() == v1::FAILURE_KIND_UNSPECIFIED;
    if (!contradiction && unexplained) contradiction = FindBuildError(each.output());
    if (!contradiction) continue;
    const bool ran_nothing = contradiction->cause() == v1::CAUSE_NOTHING_MATCHED ||
                             contradiction->cause() == v1::CAUSE_SKIPPED;
    if (ran_nothing && each.state() == STATE_PASSED) {
      each.set_state(STATE_SKIPPED);
      *each.mutable_problem() = contradiction->problem();
    } else {
      contradiction->set_case_name(each.name());
      AddObstacle(report, *std::move(contradiction));
    }
  }
}

}  // namespace faultline::runner
