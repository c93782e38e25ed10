// JUnit XML and TAP have one way to say that a case failed. What really happened, be it an
// assertion, a crash, a timeout or an error in a hook, each producer tells in its own words.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/report.h"

namespace faultline::runner {

// A failure as its producer gives it. Any field may be empty.
struct ReportedFailure {
  // The case's own name, and that of its class.
  std::string name;
  std::string class_name;
  std::string type;
  std::string message;
  // The stack trace, or whatever else comes with it.
  std::string text;
  // It is an <error>, and not a <failure>.
  bool is_error = false;
  // Taken where nothing else shows the kind.
  v1::FailureKind default_kind = v1::FAILURE_KIND_UNSPECIFIED;
};

// The failure's type, message and trace, without the producer's decoration.
Problem ProblemOf(const ReportedFailure& failure);

v1::FailureKind KindOf(const ReportedFailure& failure, const Problem& problem);

// Nothing if the case failed in its own body. CAUSE_SKIPPED if it counts neither way.
std::optional<Obstacle> ObstacleOf(const ReportedFailure& failure);

// Adds it as a failure, a skip or an obstacle of the case with this full name.
void AddReportedFailure(Report& report, const std::string& case_name,
                        const ReportedFailure& failure);

// Node's test runner and Vitest report on a file as a whole with a case that is named after it.
bool IsFileLevelCase(std::string_view name);

// For a name such as "SIGSEGV". Zero if there is no such signal.
int SignalNamed(std::string_view name);

}  // namespace faultline::runner
