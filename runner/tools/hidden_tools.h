#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/report.h"

namespace faultline::runner {

// Watches the output of a command that gives no report for the words of test tools that it runs out
// of sight, as in a script or a Makefile. They can only cast doubt on its exit code.
class HiddenTools {
 public:
  void OnLine(std::string_view line);

  // What the output says against reading the exit code as a pass, or as a failure.
  std::optional<Obstacle> Objection(bool exited_zero) const;

 private:
  // unittest's last line counts the tests that were skipped, and the one before it all of them.
  bool UnittestRanSome(std::string_view line);

  // The first line of each sort.
  std::string passed_;
  std::string failed_;
  std::string nothing_failed_;
  std::string could_not_import_;
  std::string no_script_;
  std::optional<Obstacle> nothing_ran_;
  std::optional<Obstacle> broken_;
  // A tool has begun, and not yet summed up.
  bool unfinished_ = false;
  int unittest_total_ = 0;
};

}  // namespace faultline::runner
