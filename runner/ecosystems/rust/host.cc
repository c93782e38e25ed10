#include "runner/ecosystems/rust/host.h"

#include "common/text.h"
#include "runner/ecosystems/aspects/manifests.h"

namespace faultline::runner::rust {
namespace {

UserInstallations FindInstallations(const UserFolders& user) {
  UserInstallations found;
  const fs::path rustup = user.Of("RUSTUP_HOME", user.home() / ".rustup");
  found.AddManagedFolder(user, "RUSTUP_HOME", rustup);
  found.watched = {rustup / "toolchains", rustup / "settings.toml"};
  const fs::path cargo = user.Of("CARGO_HOME", user.home() / ".cargo");
  found.caches = {{cargo / "registry", ".cargo/registry", {"Cargo.toml"}},
                  {cargo / "git", ".cargo/git", {"Cargo.toml"}}};
  return found;
}

// Returns the enclosing workspace if the crate inherits settings from it, and otherwise an empty
// path.
fs::path WorkspaceAbove(const fs::path& crate, const std::string& manifest) {
  if (FindFirstMatch(manifest, R"((workspace)\s*=\s*true)").empty()) return {};
  for (fs::path folder = crate; folder.has_relative_path(); folder = folder.parent_path()) {
    if (Contains(ReadManifest(folder / "Cargo.toml"), "[workspace")) return folder;
  }
  return {};
}

// Reads a crate's name and its local dependencies from Cargo.toml. The pattern for `path = "..."`
// also matches the source file of a target such as [lib]. That is harmless, because a path that is
// not a package's folder is dropped later.
LocalPackage ReadCrate(const fs::path& manifest) {
  const std::string text = ReadManifest(manifest);
  const fs::path folder = manifest.parent_path();
  LocalPackage crate = {
      .name = FindFirstMatch(text,
                             R"((?m)^\[package\].*\n(?:[^\[\n].*\n|\n)*?name\s*=\s*["']([\w-]+))")};
  for (const std::string& path :
       FindAllMatches(text, R"((?m)^[^#\n]*\bpath\s*=\s*["']([^"'\n]+))")) {
    crate.dependencies.push_back(JoinNormal(folder, path));
  }
  if (const fs::path workspace = WorkspaceAbove(folder, text); !workspace.empty())
    crate.dependencies.push_back(workspace);
  return crate;
}

}  // namespace

const HostConventions& Host() {
  static const HostConventions kHost = {
      .version_variables = {"RUSTUP_TOOLCHAIN"},
      .find_installations = FindInstallations,
      .offline_variables = {{"CARGO_NET_OFFLINE", "true"}},
      .ca_variables = {"CARGO_HTTP_CAINFO"},
      .package_files = {"Cargo.toml"},
      .read_package = ReadCrate,
      .package_credentials = {".cargo/credentials", ".cargo/credentials.toml",
                              ".cargo/config.toml"},
  };
  return kHost;
}

}  // namespace faultline::runner::rust
