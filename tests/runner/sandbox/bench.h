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

// A sandbox with the system's programs in it.
class Bench {
 public:
  // `wrapper` is a script that stands in for bubblewrap. Empty: none.
  explicit Bench(runner::CgroupUse cgroups = runner::CgroupUse::kIfAvailable,
                 const std::string& wrapper = "");

  // Steps whose output goes to `output`.
  Step Shell(const std::string& script);
  Step Python(const std::string& program);

  // Adds the system to the spec's mounts.
  absl::StatusOr<SandboxResult> TryRun(SandboxSpec spec, runner::Scratch& scratch,
                                       const std::stop_token& stop = {});
  SandboxResult Run(SandboxSpec spec);
  Termination TerminationOf(Step step, const runner::Caps& caps = {});

  // The script's output. The test fails unless it exits with 0.
  std::string Output(const std::string& script, std::vector<Mount> mounts = {});

  TempFolder folder = Scratch();
  std::unique_ptr<runner::Sandbox> sandbox;
  std::string output;
};

// Options for a sandbox in this folder, whose bubblewrap is the given script if there is one.
runner::SandboxOptions OptionsIn(const fs::path& folder, const std::string& wrapper = "");

// Whether any process on the host has this word among its arguments.
bool IsRunning(const std::string& word);

// An argument for `sleep` that no other process has.
std::string UniqueSeconds();

}  // namespace faultline::testing
