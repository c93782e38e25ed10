#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/report.h"

namespace faultline::runner {

// Reads the output of a program that is judged by its exit code for the words of test tools that
// gave no report, such as one that CTest ran. Those can only cast doubt on the exit code.
class OutputClassifier {
 public:
  void OnLine(std::string_view line);

  // What the output says against reading the exit code as a pass, or as a failure.
  std::optional<Obstacle> FindContradiction(bool exited_zero) const;

 private:
  // The first of each sort.
  std::optional<Obstacle> broken_;
  std::optional<Obstacle> could_not_load_;
  std::optional<Obstacle> nothing_ran_;
  std::string failed_;

  bool passed_ = false;
  bool nothing_failed_ = false;
  // A tool has begun, and not yet summed up.
  bool unfinished_ = false;
};

// Applies each case's own output to it. One that ran nothing is skipped, and any other objection
// becomes an obstacle.
void ClassifyCaseOutputs(Report& report);

}  // namespace faultline::runner
