#pragma once

#include <string>
#include <vector>

#include "tests/e2e/support/programs.h"

namespace faultline::testing {

// A fix whose test stops in mid-run, inside its sandbox, until it is let through. It waits in a
// `sleep` with an argument that no other process has, and is let through by ending that.
class GatedFix {
 public:
  explicit GatedFix(const GitRepo& repo);

  // The arguments of `faultline` that prove it.
  Words Prove(const Words& flags = {}) const;

  // The runs that are at the gate now.
  std::vector<pid_t> Waiting() const;
  void AwaitWaiting(std::size_t runs) const;

  // Lets every run through until the command ends.
  Output LetThrough(Background& command) const;

 private:
  std::string fix_;
  std::string seconds_;
};

}  // namespace faultline::testing
