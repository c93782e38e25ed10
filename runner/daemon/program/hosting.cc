#include "runner/daemon/program/hosting.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "common/text.h"
#include "runner/git/address.h"
#include "runner/sandbox/mounts.h"

namespace faultline::runner {
namespace {

// Returns the part of an --allow-repo prefix up to and including the first component that contains
// `{tenant}`, with symlinks resolved: /srv/{tenant} for /srv/{tenant}/git.
absl::StatusOr<fs::path> TenantFolderOf(const git::Address& prefix) {
  const fs::path path = prefix.path;
  fs::path folder;
  for (auto name = path.begin(); name != path.end(); ++name) {
    if (!Contains(name->native(), "{tenant}")) {
      folder /= *name;
    } else if (std::find(name, path.end(), fs::path("..")) == path.end()) {
      std::error_code ignored;
      return fs::weakly_canonical(folder, ignored) / *name;
    }
  }
  return BadInput(
      "a hosted runner serves every tenant, and all could read --allow-repo {}. Give each its own "
      "folder, as in /srv/git/{{tenant}}, or join with a tenant's own token",
      prefix.text);
}

// Refuses nested tenant folders, since a tenant could be named after a folder that holds other
// tenants' folders.
absl::Status RequireSeparate(const fs::path& one, const fs::path& other) {
  if (one == other || !IsWithin(other.parent_path(), one.parent_path())) return absl::OkStatus();
  return BadInput(
      "on a hosted runner, --allow-repo {} could give one tenant another's part of {}. "
      "Keep the two in separate folders",
      one.string(), other.string());
}

absl::Status RequireOutsideToolchains(const fs::path& folder, const NamedPaths& toolchains) {
  for (const auto& [name, root] : toolchains) {
    std::error_code ignored;
    if (!IsWithin(folder, fs::weakly_canonical(root, ignored))) continue;
    return BadInput("a hosted runner shows --toolchain {} to every tenant, so it cannot hold {}",
                    name, folder.string());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RestrictForHosting(SourceOptions& sources, ExecutorOptions& executor) {
  const SetupAccessOptions& access = executor.setup_access;
  for (const auto& [flag, given] :
       {std::pair("--ssh-key", !sources.ssh_key_file.empty()),
        std::pair("--fixture", !executor.fixtures.empty()),
        std::pair("--setup-secret", !access.secret_files.empty()),
        std::pair("password in --setup-proxy", Contains(access.proxy, "@"))}) {
    if (given) return BadInput("a hosted runner serves every tenant, so it takes no {}", flag);
  }

  // Only local prefixes are checked. Tenants may share a remote prefix, since its server checks
  // each tenant's own credential.
  std::vector<fs::path> folders;
  for (const std::string& prefix : sources.allowed_repositories) {
    const absl::StatusOr<git::Address> address = git::Address::Parse(prefix);
    if (!address.ok() || address->kind != git::Address::Kind::kLocal) continue;
    ASSIGN_OR_RETURN(folders.emplace_back(), TenantFolderOf(*address));
  }
  for (const fs::path& folder : folders) {
    for (const fs::path& other : folders) RETURN_IF_ERROR(RequireSeparate(folder, other));
    RETURN_IF_ERROR(RequireOutsideToolchains(folder, executor.toolchains));
    executor.private_paths.push_back(folder);
  }
  sources.hosted = true;
  // Rlimits do not isolate tenants from each other well enough.
  executor.require_cgroups = true;
  return absl::OkStatus();
}

}  // namespace faultline::runner
