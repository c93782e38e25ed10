#pragma once

#include <string>
#include <vector>

#include "tests/e2e/support/programs.h"

namespace faultline::testing {

// A fix whose test pauses inside its sandbox until it is resumed. The test waits in a `sleep` with
// a unique argument, and is resumed by ending that process.
class PausingFix {
 public:
  explicit PausingFix(const GitRepo& repo);

  // Returns the arguments of `faultline` that prove the fix.
  Arguments Prove(const Arguments& flags = {}) const;

  // Returns the `sleep` process of each paused run.
  std::vector<pid_t> Waiting() const;
  void AwaitWaiting(std::size_t runs) const;

  // Resumes every run as it pauses, until the command exits.
  Output ResumeUntilExit(ChildProgram& command) const;

 private:
  std::string fix_;
  std::string seconds_;
};

}  // namespace faultline::testing
