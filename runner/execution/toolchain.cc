#include "runner/execution/toolchain.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "common/text.h"

namespace faultline::runner {
namespace {

constexpr std::string_view kStandardPath =
    "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

constexpr std::array kSystemFolders = {"usr",   "bin",   "sbin",   "lib",
                                       "lib32", "lib64", "libx32", "nix/store"};

// The settings that programs cannot do without. The rest of /etc may hold secrets.
constexpr std::array kSettings = {
    "alternatives", "ld.so.cache", "ld-musl-*", "os-release", "debian_version", "services",
    "protocols",    "mime.types",  "fonts",     "chromium*",  "firefox*",       "java*",
    "python3*",     "php",         "R",         "mono",       "crypto-policies"};
constexpr std::array kOtherSystemPaths = {"etc/ssl/certs",     "etc/ssl/openssl.cnf",
                                          "etc/pki/ca-trust",  "etc/pki/tls/certs",
                                          "etc/maven/m2.conf", "var/cache/fontconfig"};

// These choose a toolchain, and are passed on as they are.
constexpr std::array kVersionVariables = {"PYENV_VERSION", "RBENV_VERSION", "RUSTUP_TOOLCHAIN",
                                          "CONDA_DEFAULT_ENV"};
// These name an installation's prefix.
constexpr std::array kPrefixVariables = {"VIRTUAL_ENV", "CONDA_PREFIX", "JAVA_HOME", "GOROOT"};

// Relative to a root folder.
std::vector<fs::path> SystemPaths(const fs::path& root) {
  std::vector<fs::path> paths(kSystemFolders.begin(), kSystemFolders.end());
  paths.insert(paths.end(), kOtherSystemPaths.begin(), kOtherSystemPaths.end());
  for (const fs::path& entry : ListFolder(root / "etc").value_or(std::vector<fs::path>())) {
    const auto matches = [&](const char* pattern) {
      return fnmatch(pattern, entry.filename().c_str(), 0) == 0;
    };
    if (std::ranges::any_of(kSettings, matches)) paths.push_back("etc" / entry.filename());
  }
  return paths;
}

// Where the user's managers keep things.
class Places {
 public:
  explicit Places(const Environment& env) : env_(env) {}

  std::string Get(const std::string& variable) const {
    return env_.contains(variable) ? env_.at(variable) : "";
  }
  fs::path Of(const std::string& variable, const fs::path& otherwise) const {
    return Get(variable).empty() ? otherwise : fs::path(Get(variable));
  }

  fs::path home() const { return Of("HOME", "/nonexistent"); }
  fs::path cache() const { return Of("XDG_CACHE_HOME", home() / ".cache"); }
  fs::path data() const { return Of("XDG_DATA_HOME", home() / ".local/share"); }

 private:
  const Environment& env_;
};

// Folders of toolchains, by the variable that tells their manager where they are.
std::map<std::string, fs::path> ManagedFolders(const Places& places) {
  return {{"RUSTUP_HOME", places.home() / ".rustup"},
          {"UV_PYTHON_INSTALL_DIR", places.data() / "uv/python"},
          {"POETRY_VIRTUALENVS_PATH", places.cache() / "pypoetry/virtualenvs"}};
}

std::vector<PackageCache> FindCaches(const Places& places) {
  const fs::path cargo = places.Of("CARGO_HOME", places.home() / ".cargo");
  const std::string go_path = places.Of("GOPATH", places.home() / "go");
  std::vector<PackageCache> caches = {
      {cargo / "registry", ".cargo/registry", "Cargo.toml"},
      {cargo / "git", ".cargo/git", "Cargo.toml"},
      {places.Of("GOMODCACHE", fs::path(Split(go_path, ':').front()) / "pkg/mod"), "go/pkg/mod",
       "go.mod"},
      {places.Of("GOCACHE", places.cache() / "go-build"), ".cache/go-build", "go.mod", true},
      {places.Of("PYTHONUSERBASE", places.home() / ".local") / "lib", ".local/lib"},
      {places.Of("COREPACK_HOME", places.cache() / "node/corepack"), ".cache/node/corepack"},
      {places.Of("PLAYWRIGHT_BROWSERS_PATH", places.cache() / "ms-playwright"),
       ".cache/ms-playwright"},
  };
  std::erase_if(caches, [](const PackageCache& cache) {
    return !cache.outside.is_absolute() || !Exists(cache.outside);
  });
  return caches;
}

std::string Stamp(const fs::path& path) {
  std::error_code ignored;
  return fmt::format("{}@{}\n", path.string(),
                     fs::last_write_time(path, ignored).time_since_epoch().count());
}

// Installing or upgrading a program changes a folder on PATH, or a manager's list of versions.
std::string Fingerprint(const Toolchain& toolchain, const fs::path& root) {
  std::string text = Stamp(root / "var/lib/dpkg/status");
  for (const auto& [name, value] : toolchain.env) text += fmt::format("{}={}\n", name, value);
  for (const std::string_view entry : Split(toolchain.env.at("PATH"), ':')) {
    if (!entry.starts_with('/')) continue;
    const fs::path folder = root / entry.substr(1);
    text += Stamp(folder);
    if (folder.filename() == "shims") text += Stamp(folder.parent_path() / "version");
  }
  if (const auto rustup = toolchain.env.find("RUSTUP_HOME"); rustup != toolchain.env.end()) {
    text += Stamp(rustup->second + "/toolchains") + Stamp(rustup->second + "/settings.toml");
  }
  return text;
}

}  // namespace

HostToolchain::HostToolchain(const Environment& host_env, const fs::path& working_copy,
                             const fs::path& cache)
    : exposure_(Places(host_env).home(), working_copy, cache),
      caches_(FindCaches(Places(host_env))) {
  const Places places(host_env);
  for (const fs::path& path : SystemPaths("/")) exposure_.Add("/" / path);

  env_["PATH"] = places.Of("PATH", kStandardPath);
  for (const std::string_view entry : Split(env_["PATH"], ':')) exposure_.AddPathEntry(entry);

  for (const char* name : kVersionVariables) {
    if (host_env.contains(name)) env_[name] = host_env.at(name);
  }
  for (const char* name : kPrefixVariables) {
    if (places.Get(name).empty()) continue;
    env_[name] = places.Get(name);
    exposure_.AddPathEntry(fs::path(env_[name]) / "bin");
  }
  for (const auto& [name, usual] : ManagedFolders(places)) {
    const fs::path folder = places.Of(name, usual);
    if (!Exists(folder)) continue;
    env_[name] = folder;
    exposure_.Add(folder);
    for (const fs::path& entry : ListFolder(folder).value_or(std::vector<fs::path>())) {
      exposure_.AddProgram(entry / "bin/python");
    }
  }
}

Toolchain HostToolchain::With(const Exposure& exposure) const {
  Toolchain toolchain = {.mounts = exposure.Mounts(), .env = env_, .caches = caches_};
  toolchain.fingerprint = Fingerprint(toolchain, "/");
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
    // A link in the image means a path in the image, so none may be followed out here.
    const fs::path outside = real_root / path;
    if (fs::canonical(outside.parent_path(), error) != outside.parent_path()) continue;
    if (const fs::path target = fs::read_symlink(outside, error); !error) {
      toolchain.mounts.push_back(Mount::Link(target, "/" / path));
    } else if (Exists(outside)) {
      toolchain.mounts.push_back(Mount::ReadOnly(outside, "/" / path));
    }
  }
  toolchain.fingerprint = Stamp(real_root) + Fingerprint(toolchain, real_root);
  return toolchain;
}

}  // namespace faultline::runner
