// Test support for observing commands in a sandbox.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/runner/sandbox/sandbox_harness.h"

namespace faultline::testing {

// A folder that is mounted at /tree and observed. Steps run in it.
class ObservedTree {
 public:
  // Hosts other than kThis are simulated by refusing some system calls.
  enum class Host { kThis, kLinux510, kWithoutNotifications };

  explicit ObservedTree(Host host = Host::kThis);

  void Write(const fs::path& path, std::string_view content, mode_t mode = 0644);
  // Compiles a C program in the folder, without observing it.
  void Compile(const std::string& name, std::string_view source,
               const std::vector<std::string>& flags = {});

  SandboxResult Run(std::vector<Step> steps);
  SandboxResult Shell(const std::string& script);
  SandboxResult Python(const std::string& program);

  SandboxHarness harness;

 private:
  fs::path root() const { return harness.folder.path() / "tree"; }
};

// Returns "NAME < PARENT'S NAME END" for each program.
std::vector<std::string> Summary(const runner::Trace& trace);

}  // namespace faultline::testing
