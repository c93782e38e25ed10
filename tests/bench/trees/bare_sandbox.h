#pragma once

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/files.h"

namespace faultline::testing {

// Bubblewrap with the namespaces and mounts that a runner gave it, and `true` as its command. It
// has no system call filter, no cgroup and no supervisor.
class BareSandbox {
 public:
  // Writes a program into the folder that records what it is given there, and then is bubblewrap.
  static absl::StatusOr<fs::path> WriteRecorder(const fs::path& folder);

  // From that program's last call.
  static absl::StatusOr<BareSandbox> Load(const fs::path& folder);

  // From bubblewrap's start to its exit. Making and removing its folders is not counted.
  absl::StatusOr<absl::Duration> Run() const;

 private:
  fs::path folder_;
  std::vector<std::string> arguments_;
};

}  // namespace faultline::testing
