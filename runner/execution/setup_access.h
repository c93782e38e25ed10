// The proxy, CA bundle and secrets that a runner's operator gives to a project's `setup` script
// (which installs its dependencies), but only if that script is the same as on the default branch.
#pragma once

#include <map>
#include <string>

#include "common/process.h"
#include "runner/execution/secrets.h"
#include "runner/sandbox/mounts.h"

namespace faultline::runner {

// The operator's --setup-proxy, --setup-ca-file and --setup-secret flags.
struct SetupAccessOptions {
  bool empty() const { return proxy.empty() && ca_file.empty() && secret_files.empty(); }

  std::string proxy;
  fs::path ca_file;
  // Maps each variable's name to the file that holds its value.
  std::map<std::string, fs::path> secret_files;
};

// The variables, mounts and secrets that those options give to a sandbox.
struct SetupAccess {
  // Reads the files again on each call, so that they can be replaced while the runner serves.
  static absl::StatusOr<SetupAccess> Load(const SetupAccessOptions& options);

  Environment env;
  std::vector<Mount> mounts;
  Secrets secrets;
};

}  // namespace faultline::runner
