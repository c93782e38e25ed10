// The programs that a run can use.
#pragma once

#include <string>
#include <vector>

#include "common/process.h"
#include "runner/ecosystems/aspects/host_conventions.h"
#include "runner/execution/host_mounts.h"
#include "runner/sandbox/mounts.h"

namespace faultline::runner {

struct Toolchain {
  std::vector<Mount> mounts;
  // PATH, and what the managers of toolchains need to find them.
  Environment env;
  std::vector<PackageCache> caches;
  // Changes when programs are installed or removed.
  std::string fingerprint;
};

// The host's system, and what is on its PATH.
class HostToolchain {
 public:
  HostToolchain(const Environment& host_env, const fs::path& working_copy, const fs::path& cache);

  HostMounts& host_mounts() { return host_mounts_; }
  const HostMounts& host_mounts() const { return host_mounts_; }

  // `exposure` is this one's, or a copy with additions.
  Toolchain With(const HostMounts& host_mounts) const;

 private:
  void AddInstallations(const UserInstallations& found);

  HostMounts host_mounts_;
  Environment env_;
  std::vector<PackageCache> caches_;
  std::vector<fs::path> watched_;
};

// A root folder, such as an unpacked image.
absl::StatusOr<Toolchain> ToolchainAt(const fs::path& root);

}  // namespace faultline::runner
