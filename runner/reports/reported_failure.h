// Classifies the failures in JUnit XML and TAP. These formats say only that a case failed. Each
// test tool uses its own wording for an assertion, a crash, a timeout or an error in a hook.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/report.h"

namespace faultline::runner {

// A failure as the test tool reported it. Any field may be empty.
struct ReportedFailure {
  // The case's unqualified name, and the name of its class.
  std::string name;
  std::string class_name;
  std::string type;
  std::string message;
  // The stack trace, or any other text attached to the failure.
  std::string text;
  // True for an <error> element, and false for a <failure> element.
  bool is_error = false;
  // The kind to use if the other fields do not determine one.
  v1::FailureKind default_kind = v1::FAILURE_KIND_UNSPECIFIED;
};

// Returns the failure's type, message and trace, without the tool's headings.
Problem ProblemOf(const ReportedFailure& failure);

v1::FailureKind KindOf(const ReportedFailure& failure, const Problem& problem);

// Returns the obstacle (the reason why the test did not run), or nullopt if the case failed in its
// own body. The cause is CAUSE_SKIPPED if the case counts as neither a pass nor a failure.
std::optional<Obstacle> ObstacleOf(const ReportedFailure& failure);

// Adds `failure` to the report as a failed case, a skipped case or an obstacle. `case_name` is the
// case's full name.
void AddReportedFailure(Report& report, const std::string& case_name,
                        const ReportedFailure& failure);

// Returns true if the case's name is a script's path. Node's test runner and Vitest use such a case
// to report on a whole file.
bool IsFileLevelCase(std::string_view name);

// Returns the number of a signal such as "SIGSEGV", or zero if the name is unknown.
int SignalNamed(std::string_view name);

}  // namespace faultline::runner
