// What a runner's operator gives to `setup` alone, and only once it has been merged.
#pragma once

#include <map>
#include <string>

#include "common/process.h"
#include "runner/execution/secrets.h"
#include "runner/sandbox/mounts.h"

namespace faultline::runner {

struct SetupAccessOptions {
  bool empty() const { return proxy.empty() && ca_file.empty() && secret_files.empty(); }

  std::string proxy;
  fs::path ca_file;
  // For each variable, the file that holds its value.
  std::map<std::string, fs::path> secret_files;
};

struct SetupAccess {
  // Reads the files as they are now, so that they can be replaced while the runner serves.
  static absl::StatusOr<SetupAccess> Load(const SetupAccessOptions& options);

  Environment env;
  std::vector<Mount> mounts;
  Secrets secrets;
};

}  // namespace faultline::runner
