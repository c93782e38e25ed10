// Decides which programs and libraries a run can use.
#pragma once

#include <string>
#include <vector>

#include "common/process.h"
#include "runner/ecosystems/aspects/host_conventions.h"
#include "runner/execution/host_mounts.h"
#include "runner/sandbox/mounts.h"

namespace faultline::runner {

// The mounts and variables that give a sandbox its programs.
struct Toolchain {
  std::vector<Mount> mounts;
  // PATH, and the variables that toolchain managers need.
  Environment env;
  std::vector<PackageCache> caches;
  // This text changes when programs are installed or removed.
  std::string fingerprint;
};

// The toolchain made of the host's system folders and the programs on its PATH.
class HostToolchain {
 public:
  HostToolchain(const Environment& host_env, const fs::path& working_copy, const fs::path& cache);

  HostMounts& host_mounts() { return host_mounts_; }
  const HostMounts& host_mounts() const { return host_mounts_; }

  // Returns the toolchain. Its mounts come from `host_mounts`: pass host_mounts(), or a copy of it
  // to which more folders were added.
  Toolchain ToToolchain(const HostMounts& host_mounts) const;

 private:
  void AddInstallations(const UserInstallations& found);

  HostMounts host_mounts_;
  Environment env_;
  std::vector<PackageCache> caches_;
  std::vector<fs::path> watched_;
};

// Returns the toolchain in a root folder, such as an unpacked container image.
absl::StatusOr<Toolchain> ToolchainAt(const fs::path& root);

}  // namespace faultline::runner
