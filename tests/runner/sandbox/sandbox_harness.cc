#include "tests/runner/sandbox/sandbox_harness.h"

#include <algorithm>

#include "common/ids.h"
#include "common/text.h"

namespace faultline::testing {

runner::SandboxOptions OptionsIn(const fs::path& folder, const std::string& wrapper) {
  runner::SandboxOptions options = {.scratch_folder = folder / "runs"};
  if (!wrapper.empty()) {
    options.bubblewrap = folder / "bwrap";
    Must(WriteFile(options.bubblewrap, "#!/bin/sh\n" + wrapper, 0755));
  }
  return options;
}

SandboxHarness::SandboxHarness(runner::CgroupUse cgroups, const std::string& wrapper) {
  runner::SandboxOptions options = OptionsIn(folder.path(), wrapper);
  options.cgroups = cgroups;
  sandbox = Must(runner::Sandbox::Create(options));
}

Step SandboxHarness::Shell(const std::string& script) {
  return {.argv = {"sh", "-c", script},
          .env = {{"PATH", "/usr/bin"}},
          .output = [this](std::string_view text) { output += text; }};
}

Step SandboxHarness::Python(const std::string& program) {
  Step step = Shell("");
  step.argv = {"python3", "-Sc", program};
  return step;
}

absl::StatusOr<SandboxResult> SandboxHarness::TryRun(SandboxSpec spec, runner::Scratch& scratch,
                                                     const std::stop_token& stop) {
  for (const char* path : {"/usr", "/bin", "/lib", "/lib64"}) {
    if (Exists(path)) spec.mounts.push_back(Mount::ReadOnly(path, path));
  }
  output.clear();
  return sandbox->Run(spec, scratch, stop);
}

SandboxResult SandboxHarness::Run(SandboxSpec spec) {
  runner::Scratch scratch = Must(sandbox->NewScratch());
  return Must(TryRun(std::move(spec), scratch));
}

Termination SandboxHarness::TerminationOf(Step step, const runner::Caps& caps) {
  return Run({.steps = {std::move(step)}, .caps = caps}).termination;
}

std::string SandboxHarness::Output(const std::string& script, std::vector<Mount> mounts) {
  const Termination termination =
      Run({.mounts = std::move(mounts), .steps = {Shell(script)}}).termination;
  EXPECT_TRUE(termination.kind == Termination::Kind::kExited && termination.code == 0)
      << output << termination.detail;
  return output;
}

bool IsRunning(const std::string& word) {
  return std::ranges::any_of(Must(ListFolder("/proc")), [&](const fs::path& process) {
    const std::string arguments = ReadFile(process / "cmdline").value_or("");
    return std::ranges::count(Split(arguments, '\0'), word) > 0;
  });
}

std::string UniqueSeconds() {
  return fmt::format("200.{}", RandomNumber());
}

}  // namespace faultline::testing
