#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/runner/sandbox/bench.h"

namespace faultline::testing {

// A folder that is mounted at /tree and observed. Steps run in it.
class ObservedTree {
 public:
  // The other hosts are this one with some calls refused.
  enum class Host { kThis, kLinux510, kWithoutNotifications };

  explicit ObservedTree(Host host = Host::kThis);

  void Write(const fs::path& path, std::string_view content, mode_t mode = 0644);
  // Compiles a C program, unobserved.
  void Compile(const std::string& name, std::string_view source,
               const std::vector<std::string>& flags = {});

  SandboxResult Run(std::vector<Step> steps);
  SandboxResult Shell(const std::string& script);
  SandboxResult Python(const std::string& program);

  Bench bench;

 private:
  fs::path root() const { return bench.folder.path() / "tree"; }
};

// For each program, "NAME < PARENT'S NAME END".
std::vector<std::string> Summary(const runner::Trace& trace);

}  // namespace faultline::testing
