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

// This limit applies to the subtest names that are prepended to each case's name.
constexpr std::size_t kMaxQualifierBytes = 300;
// GLib before 2.76 does not name the case whose assertion failed, so the whole program is reported
// as one case with this name.
constexpr std::string_view kGlibProgram = "(test program)";

bool PointRan(const TapPoint& point) {
  return !point.skip_reason;
}

bool PointFailed(const TapPoint& point) {
  return PointRan(point) && !point.ok;
}

// A test point (an "ok" or "not ok" line), with the facts that follow from its parents and
// children.
struct ResolvedPoint {
  const TapPoint* point;
  std::string name;
  std::optional<std::string> skip_reason;
  bool has_failed_child = false;
  bool has_run_child = false;
};

// Returns the points in stream order, with their full names.
std::vector<ResolvedPoint> ResolvePoints(const TapStream& stream) {
  std::vector<ResolvedPoint> resolved;
  // When iterating backwards, each parent comes before its children.
  std::vector<std::size_t> ancestors;
  for (const TapPoint& point : stream.points | std::views::reverse) {
    while (!ancestors.empty() && resolved[ancestors.back()].point->depth >= point.depth) {
      ancestors.pop_back();
    }
    ResolvedPoint next = {&point, point.description, point.skip_reason};
    if (next.name.empty()) next.name = fmt::format("test {}", point.number);
    if (!ancestors.empty()) {
      ResolvedPoint& parent = resolved[ancestors.back()];
      next.name = Truncate(parent.name, kMaxQualifierBytes) + "::" + next.name;
      if (parent.skip_reason && !next.skip_reason) next.skip_reason = "";
      parent.has_failed_child |= PointFailed(point);
    }
    if (!next.skip_reason && !point.has_subtest) {
      for (const std::size_t ancestor : ancestors) resolved[ancestor].has_run_child = true;
    }
    ancestors.push_back(resolved.size());
    resolved.push_back(std::move(next));
  }
  std::ranges::reverse(resolved);
  return resolved;
}

void ReadResolvedPoint(const ResolvedPoint& resolved, Report& report) {
  const TapPoint& point = *resolved.point;
  if (resolved.skip_reason) return AddSkip(report, resolved.name, *resolved.skip_reason);
  if (point.has_subtest && !point.subtest_met_plan) {
    return AddObstacle(report,
                       MakeObstacle(v1::CAUSE_EARLY_EXIT,
                                    resolved.name + " did not run the tests that it planned"));
  }
  if (point.ok) {
    // An "ok" line is no pass if it only sums up a file or a suite, or if no test under it ran.
    const bool ran =
        point.has_subtest ? resolved.has_run_child : !IsFileLevelCase(point.description);
    if (ran && YamlField(point.diagnostics, "type") != "suite") AddPass(report, resolved.name);
    return;
  }
  // Do not report a subtest that failed only because of its children, unless Node gave it its own
  // failure.
  const std::string node_type = YamlField(point.diagnostics, "failureType");
  if (resolved.has_failed_child && (node_type.empty() || node_type == "subtestsFailed")) return;
  AddReportedFailure(report, resolved.name, FailureOfPoint(point));
}

// Reads the stream of the `tape` library, which prints a heading for each test and a point for each
// assertion. Each heading becomes a case. Points cannot serve as cases, because a case must have
// the same name in failing and passing runs, and a point that reports an exception appears only in
// a failing run.
void ReadTapeTests(const TapStream& stream, Report& report) {
  for (auto first = stream.points.begin(); first != stream.points.end();) {
    const std::string& name = first->heading;
    const auto last = std::find_if(first, stream.points.end(),
                                   [&](const TapPoint& point) { return point.heading != name; });
    // tape prints the plan ("1..N") last. Without it, the last test may not have finished.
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

// tape does not catch a test's exceptions. Returns true if such an exception ended the stream.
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

// GLib ends a program at its first failure. Returns true if a failure ended the stream.
bool ReadGlibEnd(const TapStream& stream, Report& report) {
  static const Pattern kAssertion(R"(^(?:[\w-]*:)?ERROR:(\S+?:\d+):\w*: (.*))");
  if (std::ranges::any_of(stream.points, PointFailed)) return stream.bail_out.has_value();
  std::string location;
  std::string message;
  if (stream.bail_out && kAssertion.Find(*stream.bail_out, location, message)) {
    AddFailure(report, kGlibProgram, v1::FAILURE_KIND_ASSERTION,
               MakeProblem("", message, location));
    return true;
  }
  // Report the whole program as passed too, so that a failure under this name in another run has a
  // passing case to be compared with.
  if (stream.plan == stream.count && std::ranges::any_of(stream.points, PointRan)) {
    AddPass(report, kGlibProgram);
  }
  return false;
}

// Returns an obstacle (a reason why a test did not run) if the stream bailed out, or does not match
// its plan, the line "1..N" that announces the number of tests.
std::optional<Obstacle> FindIncompleteness(const TapStream& stream) {
  if (stream.bail_out) {
    return MakeObstacle(v1::CAUSE_FIXTURE_ERROR, Trim("the tests bailed out: " + *stream.bail_out));
  }
  const bool in_subtest = !stream.points.empty() && stream.points.back().depth > 0;
  if (stream.plan == stream.count && !in_subtest) return std::nullopt;
  std::string why = stream.plan ? fmt::format("the TAP stream has {} of the {} that it planned",
                                              stream.count, Count(*stream.plan, "test"))
                                : "the TAP stream ended without a plan";
  const std::string last_line = LastLines(stream.other_lines, 1);
  if (!last_line.empty()) why += fmt::format(": {}", Trim(last_line));
  return MakeObstacle(v1::CAUSE_EARLY_EXIT, why);
}

void ReadStream(const TapStream& stream, Report& report) {
  bool ended_by_failure = false;
  if (stream.dialect == TapStream::Dialect::kTape) {
    ReadTapeTests(stream, report);
    ended_by_failure = ReadTapeException(stream, report);
  } else {
    for (const ResolvedPoint& resolved : ResolvePoints(stream)) ReadResolvedPoint(resolved, report);
    ended_by_failure = stream.dialect == TapStream::Dialect::kGlib && ReadGlibEnd(stream, report);
  }
  if (stream.plan == 0 && !stream.skip_reason.empty()) {
    AddSkip(report, "every test", stream.skip_reason);
  }
  if (std::optional<Obstacle> obstacle = FindIncompleteness(stream);
      obstacle && !ended_by_failure) {
    AddObstacle(report, *std::move(obstacle));
  }
}

// Converts the TAP streams in a command's output to a report.
class TapReader : public ReportReader {
 public:
  void OnLine(std::string_view line) override {
    // bats's `run` hides a missing command from the test, and prints a warning at the end.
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
