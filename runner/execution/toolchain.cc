#include "runner/execution/toolchain.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "common/text.h"
#include "runner/ecosystems/aspects/manifests.h"
#include "runner/ecosystems/hosts.h"
#include "runner/launcher/paths.h"

namespace faultline::runner {
namespace {

constexpr std::string_view kStandardPath =
    "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

constexpr std::array kSystemFolders = {"usr",   "bin",   "sbin",   "lib",
                                       "lib32", "lib64", "libx32", "nix/store"};

// The system files that programs need. The rest of /etc is not mounted, since it may hold secrets.
constexpr std::array kSystemSettings = {
    "etc/alternatives",   "etc/ld.so.cache",     "etc/ld-musl-*",       "etc/os-release",
    "etc/debian_version", "etc/services",        "etc/protocols",       "etc/mime.types",
    "etc/fonts",          "etc/chromium*",       "etc/firefox*",        "etc/R",
    "etc/mono",           "etc/crypto-policies", "etc/ssl/certs",       "etc/ssl/openssl.cnf",
    "etc/pki/ca-trust",   "etc/pki/tls/certs",   "var/cache/fontconfig"};

// Returns the system paths to mount, relative to `root`.
std::vector<fs::path> SystemPaths(const fs::path& root) {
  HostConventions::Names patterns = AllNames(&HostConventions::system_paths);
  patterns.insert(patterns.end(), kSystemSettings.begin(), kSystemSettings.end());
  std::vector<fs::path> paths(kSystemFolders.begin(), kSystemFolders.end());
  for (const fs::path pattern : patterns) {
    if (!Contains(pattern.native(), "*")) {
      paths.push_back(pattern);
      continue;
    }
    for (const fs::path& entry : EntriesOf(root / pattern.parent_path())) {
      if (fnmatch(pattern.filename().c_str(), entry.filename().c_str(), 0) == 0) {
        paths.push_back(pattern.parent_path() / entry.filename());
      }
    }
  }
  return paths;
}

bool UsesMusl(const fs::path& root) {
  const std::vector<fs::path> libraries =
      ListFolder(root / "lib").value_or(std::vector<fs::path>());
  return std::ranges::any_of(libraries, [](const fs::path& library) {
    return library.filename().native().starts_with("libc.musl-");
  });
}

std::string Stamp(const fs::path& path) {
  std::error_code ignored;
  return fmt::format("{}@{}\n", path.string(),
                     fs::last_write_time(path, ignored).time_since_epoch().count());
}

// Returns text that changes when a program is installed or upgraded, since that changes a folder on
// PATH or a version manager's list.
std::string Fingerprint(const Toolchain& toolchain, const fs::path& root) {
  std::string text = Stamp(root / "var/lib/dpkg/status");
  for (const auto& [name, value] : toolchain.env) text += fmt::format("{}={}\n", name, value);
  for (const std::string_view entry : Split(toolchain.env.at("PATH"), ':')) {
    if (!entry.starts_with('/')) continue;
    const fs::path folder = root / entry.substr(1);
    text += Stamp(folder);
    // A version manager such as pyenv records the selected version in a file beside its shims.
    if (folder.filename() == "shims") text += Stamp(folder.parent_path() / "version");
  }
  return text;
}

}  // namespace

HostToolchain::HostToolchain(const Environment& host_env, const fs::path& working_copy,
                             const fs::path& cache)
    : host_mounts_(UserFolders(host_env).home(), working_copy, cache) {
  const UserFolders user(host_env);
  for (const fs::path& path : SystemPaths("/")) host_mounts_.Add("/" / path);

  env_["PATH"] = user.Of("PATH", kStandardPath);
  for (const std::string_view entry : Split(env_["PATH"], ':')) host_mounts_.AddPathEntry(entry);

  for (const std::string_view name : AllNames(&HostConventions::version_variables)) {
    if (const auto set = host_env.find(std::string(name)); set != host_env.end()) env_.insert(*set);
  }
  for (const std::string_view name : AllNames(&HostConventions::prefix_variables)) {
    const std::string prefix = user.Get(std::string(name));
    if (prefix.empty()) continue;
    env_[std::string(name)] = prefix;
    host_mounts_.AddPathEntry(fs::path(prefix) / "bin");
  }
  for (const HostConventions* host : AllHostConventions()) {
    if (host->find_installations != nullptr) AddInstallations(host->find_installations(user));
  }
}

void HostToolchain::AddInstallations(const UserInstallations& found) {
  env_.insert(found.env.begin(), found.env.end());
  std::ranges::copy_if(found.watched, std::back_inserter(watched_), Exists);
  for (const fs::path& folder : found.folders) {
    host_mounts_.Add(folder);
    // An entry may be a virtual environment, which needs the installation that it was made from.
    for (const fs::path& entry : EntriesOf(folder)) host_mounts_.AddBaseOf(entry);
  }
  for (const PackageCache& cache : found.caches) {
    if (cache.outside.is_absolute() && Exists(cache.outside)) caches_.push_back(cache);
  }
}

Toolchain HostToolchain::ToToolchain(const HostMounts& host_mounts) const {
  Toolchain toolchain = {.mounts = host_mounts.Mounts(), .env = env_, .caches = caches_};
  toolchain.fingerprint = Fingerprint(toolchain, "/");
  for (const fs::path& path : watched_) toolchain.fingerprint += Stamp(path);
  return toolchain;
}

absl::StatusOr<Toolchain> ToolchainAt(const fs::path& root) {
  std::error_code error;
  const fs::path real_root = fs::canonical(root, error);
  if (error || !Exists(real_root / "usr")) {
    return Fault("{} is not a root folder: it has no usr", root.string());
  }

  Toolchain toolchain = {.env = {{"PATH", std::string(kStandardPath)}}};
  std::vector<fs::path> paths = SystemPaths(real_root);
  paths.emplace_back("opt");
  for (const fs::path& path : paths) {
    // A symlink in the image refers to a path in the image, so it must not be followed on the host.
    const fs::path outside = real_root / path;
    if (fs::canonical(outside.parent_path(), error) != outside.parent_path()) continue;
    if (const fs::path target = fs::read_symlink(outside, error); !error) {
      toolchain.mounts.push_back(Mount::Link(target, "/" / path));
    } else if (Exists(outside)) {
      toolchain.mounts.push_back(Mount::ReadOnly(outside, "/" / path));
    }
  }
  // The library that intercepts test tools is normally loaded through /etc/ld.so.preload, which
  // musl does not read. Setting LD_PRELOAD is safe even in sandboxes without that library, since
  // musl ignores a missing one.
  if (UsesMusl(real_root)) toolchain.env["LD_PRELOAD"] = launcher::kPreload;
  toolchain.fingerprint = Stamp(real_root) + Fingerprint(toolchain, real_root);
  return toolchain;
}

}  // namespace faultline::runner
