#pragma once

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/files.h"

namespace faultline::testing {

// Runs `true` in bubblewrap with the namespaces and mounts that a runner used, but with no system
// call filter, cgroup or supervisor.
class BareSandbox {
 public:
  // Writes a wrapper into the folder that records its arguments there and then executes bubblewrap.
  static absl::StatusOr<fs::path> WriteRecorder(const fs::path& folder);

  // Loads the arguments of the wrapper's last call.
  static absl::StatusOr<BareSandbox> Load(const fs::path& folder);

  // Returns the time from bubblewrap's start to its exit, without creating and removing its
  // folders.
  absl::StatusOr<absl::Duration> Run() const;

 private:
  fs::path folder_;
  std::vector<std::string> arguments_;
};

}  // namespace faultline::testing
