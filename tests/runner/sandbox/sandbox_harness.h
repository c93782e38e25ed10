// Test support for running commands in a real sandbox.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/sandbox/sandbox.h"
#include "tests/support/testing.h"

namespace faultline::testing {

using runner::Mount;
using runner::SandboxResult;
using runner::SandboxSpec;
using runner::Step;
using runner::Termination;

// A sandbox that mounts the system's programs, and captures the output of its steps.
class SandboxHarness {
 public:
  // If `wrapper` is not empty, it is a script that is run in place of bubblewrap.
  explicit SandboxHarness(runner::CgroupUse cgroups = runner::CgroupUse::kIfAvailable,
                          const std::string& wrapper = "");

  // Shell and Python return steps whose output is appended to `output`.
  Step Shell(const std::string& script);
  Step Python(const std::string& program);

  // Runs the spec, with the system's folders added to its mounts.
  absl::StatusOr<SandboxResult> TryRun(SandboxSpec spec, runner::Scratch& scratch,
                                       const std::stop_token& stop = {});
  SandboxResult Run(SandboxSpec spec);
  Termination TerminationOf(Step step, const runner::Caps& caps = {});

  // Returns the script's output. The test fails unless the script exits with 0.
  std::string Output(const std::string& script, std::vector<Mount> mounts = {});

  TempFolder folder = Scratch();
  std::unique_ptr<runner::Sandbox> sandbox;
  std::string output;
};

// Returns options for a sandbox in this folder. If `wrapper` is not empty, that script replaces
// bubblewrap.
runner::SandboxOptions OptionsIn(const fs::path& folder, const std::string& wrapper = "");

// Returns whether any process on the host has this word among its arguments.
bool IsRunning(const std::string& word);

// Returns an argument for `sleep` that no other process has.
std::string UniqueSeconds();

}  // namespace faultline::testing
