#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/report.h"

namespace faultline::runner {

// Scans a program's output for the summary lines of test tools that gave no report, such as a tool
// that CTest ran. Such a line can show that the exit code is not to be trusted, as with "0 tests"
// and exit code 0. By itself it never counts as a pass or a failure.
class OutputClassifier {
 public:
  void OnLine(std::string_view line);

  // Returns an obstacle (a reason why a test did not run) if the output contradicts the exit code,
  // or shows that no test ran.
  std::optional<Obstacle> FindContradiction(bool exited_zero) const;

 private:
  // Each of these holds the first line that matched its kind of pattern.
  std::optional<Obstacle> invalidating_;
  std::optional<Obstacle> could_not_load_;
  std::optional<Obstacle> nothing_ran_;
  std::string failed_;

  bool passed_ = false;
  bool nothing_failed_ = false;
  // True if a tool printed its start line and has not yet printed its summary.
  bool unfinished_ = false;
};

// Scans the output of each case in the report, since a case may itself be a run of a test tool, as
// in CTest. A passed case whose output shows that no test ran becomes skipped. Any other
// contradiction is added to the report as an obstacle.
void ClassifyCaseOutputs(Report& report);

}  // namespace faultline::runner
