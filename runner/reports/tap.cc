#include "runner/reports/tap.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "common/text.h"
#include "runner/reports/reported_failure.h"
#include "runner/reports/tap_diagnostics.h"
#include "runner/reports/tap_parser.h"
#include "runner/tools/output.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

// Each case repeats the names of the subtests around it.
constexpr std::size_t kMaxQualifierBytes = 300;
// GLib before 2.76 does not say which case an assertion ended, so this one stands for the program.
constexpr std::string_view kGlibProgram = "(test program)";

bool PointRan(const TapPoint& point) {
  return !point.skip_reason;
}

bool PointFailed(const TapPoint& point) {
  return PointRan(point) && !point.ok;
}

// A point with what its place among the others says of it.
struct PlacedPoint {
  const TapPoint* point;
  std::string name;
  std::optional<std::string> skip_reason;
  bool has_failed_child = false;
  bool has_run_child = false;
};

// In the order of the stream.
std::vector<PlacedPoint> PlacePoints(const TapStream& stream) {
  std::vector<PlacedPoint> placed;
  // Backwards, each parent comes before its children.
  std::vector<std::size_t> ancestors;
  for (const TapPoint& point : stream.points | std::views::reverse) {
    while (!ancestors.empty() && placed[ancestors.back()].point->depth >= point.depth) {
      ancestors.pop_back();
    }
    PlacedPoint next = {&point, point.description, point.skip_reason};
    if (next.name.empty()) next.name = fmt::format("test {}", point.number);
    if (!ancestors.empty()) {
      PlacedPoint& parent = placed[ancestors.back()];
      next.name = Truncate(parent.name, kMaxQualifierBytes) + "::" + next.name;
      if (parent.skip_reason && !next.skip_reason) next.skip_reason = "";
      parent.has_failed_child |= PointFailed(point);
    }
    if (!next.skip_reason && !point.has_subtest) {
      for (const std::size_t ancestor : ancestors) placed[ancestor].has_run_child = true;
    }
    ancestors.push_back(placed.size());
    placed.push_back(std::move(next));
  }
  std::ranges::reverse(placed);
  return placed;
}

void ReadPlacedPoint(const PlacedPoint& placed, Report& report) {
  const TapPoint& point = *placed.point;
  if (placed.skip_reason) return AddSkip(report, placed.name, *placed.skip_reason);
  if (point.has_subtest && !point.subtest_met_plan) {
    return AddObstacle(
        report,
        MakeObstacle(v1::CAUSE_EARLY_EXIT, placed.name + " did not run the tests that it planned"));
  }
  if (point.ok) {
    const bool ran = point.has_subtest ? placed.has_run_child : !IsFileLevelCase(point.description);
    if (ran && YamlField(point.diagnostics, "type") != "suite") AddPass(report, placed.name);
    return;
  }
  // A subtest fails with its children, unless Node gives it a failure of its own.
  const std::string node_type = YamlField(point.diagnostics, "failureType");
  if (placed.has_failed_child && (node_type.empty() || node_type == "subtestsFailed")) return;
  AddReportedFailure(report, placed.name, FailureOfPoint(point));
}

// tape's points are assertions, and one that reports an exception has no twin in a passing run. So
// its cases are its tests, which the headings name.
void ReadTapeTests(const TapStream& stream, Report& report) {
  for (auto first = stream.points.begin(); first != stream.points.end();) {
    const std::string& name = first->heading;
    const auto last = std::find_if(first, stream.points.end(),
                                   [&](const TapPoint& point) { return point.heading != name; });
    const bool was_cut = last == stream.points.end() && !stream.plan && name == stream.heading;
    if (const auto failure = std::find_if(first, last, PointFailed); failure != last) {
      AddReportedFailure(report, name, FailureOfPoint(*failure));
    } else if (std::none_of(first, last, PointRan)) {
      AddSkip(report, name, *first->skip_reason);
    } else if (!was_cut) {
      AddPass(report, name);
    }
    first = last;
  }
}

// tape does not catch what a test throws. Returns whether such an exception ended the stream.
bool ReadTapeException(const TapStream& stream, Report& report) {
  static const Pattern kException(R"((?m)^(\w*Error)(?: \[\w+\])?: (.*)((?s:.*)))");
  ReportedFailure failure = {.name = stream.heading, .default_kind = v1::FAILURE_KIND_EXCEPTION};
  if (stream.plan ||
      !kException.Find(stream.other_lines, failure.type, failure.message, failure.text)) {
    return false;
  }
  AddReportedFailure(report, stream.heading, failure);
  return true;
}

// GLib ends a program at its first failure. Returns whether a failure ended the stream.
bool ReadGlibEnd(const TapStream& stream, Report& report) {
  static const Pattern kAssertion(R"(^(?:[\w-]*:)?ERROR:(\S+?:\d+):\w*: (.*))");
  if (std::ranges::any_of(stream.points, PointFailed)) return stream.bail_out.has_value();
  std::string place;
  std::string message;
  if (stream.bail_out && kAssertion.Find(*stream.bail_out, place, message)) {
    AddFailure(report, kGlibProgram, v1::FAILURE_KIND_ASSERTION, MakeProblem("", message, place));
    return true;
  }
  if (stream.plan == stream.count && std::ranges::any_of(stream.points, PointRan)) {
    AddPass(report, kGlibProgram);
  }
  return false;
}

std::optional<Obstacle> WhyIncomplete(const TapStream& stream) {
  if (stream.bail_out) {
    return MakeObstacle(v1::CAUSE_FIXTURE_ERROR, Trim("the tests bailed out: " + *stream.bail_out));
  }
  const bool in_subtest = !stream.points.empty() && stream.points.back().depth > 0;
  if (stream.plan == stream.count && !in_subtest) return std::nullopt;
  std::string why = stream.plan ? fmt::format("the TAP stream has {} of the {} that it planned",
                                              stream.count, Count(*stream.plan, "test"))
                                : "the TAP stream ended without a plan";
  const std::string last_words = LastLines(stream.other_lines, 1);
  if (!last_words.empty()) why += fmt::format(": {}", Trim(last_words));
  return MakeObstacle(v1::CAUSE_EARLY_EXIT, why);
}

void ReadStream(const TapStream& stream, Report& report) {
  bool ended_by_failure = false;
  if (stream.dialect == TapStream::Dialect::kTape) {
    ReadTapeTests(stream, report);
    ended_by_failure = ReadTapeException(stream, report);
  } else {
    for (const PlacedPoint& placed : PlacePoints(stream)) ReadPlacedPoint(placed, report);
    ended_by_failure = stream.dialect == TapStream::Dialect::kGlib && ReadGlibEnd(stream, report);
  }
  if (stream.plan == 0 && !stream.skip_reason.empty()) {
    AddSkip(report, "every test", stream.skip_reason);
  }
  if (std::optional<Obstacle> obstacle = WhyIncomplete(stream); obstacle && !ended_by_failure) {
    AddObstacle(report, *std::move(obstacle));
  }
}

class TapReader : public ReportReader {
 public:
  void OnLine(std::string_view line) override {
    // bats's `run` hides that a command is missing from the test, and warns of it at the end.
    static const Pattern kMissingCommand(R"(^BW01: `run`'s command `(\S+?)[ `])");
    if (line.starts_with("BW01")) kMissingCommand.Find(line, missing_command_);
    parser_.OnLine(line);
  }

  std::optional<Report> Finish(const ToolArtifacts& /*artifacts*/) override {
    if (std::ranges::none_of(parser_.streams(), &TapStream::is_certain)) return std::nullopt;
    Report report;
    report.set_started(true);
    report.set_began(true);
    report.set_finished(true);
    if (parser_.overflowed()) {
      AddObstacle(report, MakeObstacle(v1::CAUSE_NO_REPORT, "the TAP output is too large to read"));
      return report;
    }
    for (const TapStream& stream : parser_.streams()) ReadStream(stream, report);
    const bool failed = std::ranges::count(report.cases(), STATE_FAILED, &Case::state) > 0;
    if (failed && !missing_command_.empty()) {
      AddObstacle(report,
                  MakeObstacle(v1::CAUSE_TOOL_MISSING, missing_command_ + " is not installed"));
    }
    return report;
  }

 private:
  TapParser parser_;
  std::string missing_command_;
};

}  // namespace

std::unique_ptr<ReportReader> MakeTapReader() {
  return std::make_unique<TapReader>();
}

}  // namespace faultline::runner
