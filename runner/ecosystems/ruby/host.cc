#include "runner/ecosystems/ruby/host.h"

#include <algorithm>
#include "common/text.h"
#include "runner/ecosystems/aspects/manifests.h"

namespace faultline::runner::ruby {
namespace {

// Shows the sandbox only known subfolders of a gem home, since a gem home may be ~/.gem, which
// holds the publishing key.
void AddGemHome(const fs::path& home, UserInstallations& found) {
  for (const char* part : {"bin", "bundler", "extensions", "gems", "plugins", "specifications"}) {
    found.folders.push_back(home / part);
  }
  found.watched.push_back(home / "specifications");
}

UserInstallations FindInstallations(const UserFolders& user) {
  UserInstallations found;
  for (const char* variable : {"GEM_HOME", "GEM_PATH"}) {
    const std::string homes = user.Get(variable);
    if (homes.empty()) continue;
    found.env[variable] = homes;
    for (const std::string_view home : Split(homes, ':')) {
      if (home.starts_with('/')) AddGemHome(home, found);
    }
  }
  // RubyGems uses the XDG data folder only if ~/.gem does not exist.
  if (Exists(user.home() / ".gem")) {
    found.caches = {{user.home() / ".gem/ruby", ".gem/ruby"}};
  } else {
    found.caches = {{user.data() / "gem/ruby", ".local/share/gem/ruby"}};
  }
  return found;
}

// Recognises a folder that `bundle config path` names, such as vendor/bundle.
std::optional<DependencyFolder> InspectBundle(const fs::path& folder) {
  // Bundler may install gems into .bundle, which also holds its settings and their credentials. So
  // accept only the subfolder .bundle/ruby, which is named after the Ruby engine.
  const bool is_engine =
      folder.filename() == "ruby" && folder.parent_path().filename() == ".bundle";
  if (folder.filename() == ".bundle") return std::nullopt;
  const auto is_gem_home = [](const fs::path& version) {
    return Exists(version / "specifications");
  };
  if (std::ranges::none_of(EntriesOf(is_engine ? folder : folder / "ruby"), is_gem_home))
    return std::nullopt;
  return DependencyFolder();
}

// Keeps only known settings, because Bundler stores each server's credentials as a setting.
std::string FilterBundlerSettings(std::string_view content) {
  std::string settings = "---\n";
  for (const std::string& line : FindAllMatches(content,
                                                "(?m)^(BUNDLE_(?:PATH|PATH__SYSTEM|WITH|WITHOUT|"
                                                "ONLY|DEPLOYMENT|FROZEN|DISABLE_SHARED_GEMS"
                                                "|FORCE_RUBY_PLATFORM):.*)$")) {
    settings += line + "\n";
  }
  return settings;
}

LocalPackage ReadGem(const fs::path& manifest) {
  if (manifest.extension() == ".gemspec") return {.name = manifest.stem()};
  LocalPackage bundle;
  for (const std::string& path : FindAllMatches(
           ReadManifest(manifest), R"((?m)^[^#\n]*\bpath(?::|\s*=>|\(|\s)\s*["']([^"'\n]+))")) {
    bundle.dependencies.push_back(JoinNormal(manifest.parent_path(), path));
  }
  return bundle;
}

}  // namespace

const HostConventions& Host() {
  static const HostConventions kHost = {
      .system_paths = {"var/lib/gems"},
      .version_variables = {"RBENV_VERSION"},
      .find_installations = FindInstallations,
      .replaced_files = {{"etc/gemrc", ""}},
      .inspect_folder = InspectBundle,
      .package_files = {"Gemfile", "gems.rb", "*.gemspec"},
      .read_package = ReadGem,
      .local_settings = {{".bundle/config", FilterBundlerSettings}},
      .package_credentials = {".bundle/config", "master.key"},
  };
  return kHost;
}

}  // namespace faultline::runner::ruby
