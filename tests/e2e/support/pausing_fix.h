#pragma once

#include <string>
#include <vector>

#include "tests/e2e/support/programs.h"

namespace faultline::testing {

// A fix whose test stops in mid-run, inside its sandbox, until it is let through. It waits in a
// `sleep` with an argument that no other process has, and is let through by ending that.
class PausingFix {
 public:
  explicit PausingFix(const GitRepo& repo);

  // The arguments of `faultline` that prove it.
  Arguments Prove(const Arguments& flags = {}) const;

  // The runs that are at the gate now.
  std::vector<pid_t> Waiting() const;
  void AwaitWaiting(std::size_t runs) const;

  // Lets every run through until the command ends.
  Output ResumeUntilExit(ChildProgram& command) const;

 private:
  std::string fix_;
  std::string seconds_;
};

}  // namespace faultline::testing
