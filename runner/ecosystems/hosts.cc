#include "runner/ecosystems/hosts.h"

#include <algorithm>
#include "runner/ecosystems/aspects/manifests.h"
#include "runner/ecosystems/ecosystems.h"

namespace faultline::runner {
namespace {

bool IsPackageFile(const HostConventions& host, std::string_view name) {
  return std::ranges::any_of(host.package_files, [&](std::string_view pattern) {
    return pattern.starts_with('*') ? name.ends_with(pattern.substr(1)) : name == pattern;
  });
}

}  // namespace

const std::vector<const HostConventions*>& AllHostConventions() {
  static const std::vector<const HostConventions*> kHosts = CollectAspects(&Ecosystem::host);
  return kHosts;
}

HostConventions::Names AllNames(HostNames member) {
  HostConventions::Names names;
  for (const HostConventions* host : AllHostConventions()) {
    names.insert(names.end(), (host->*member).begin(), (host->*member).end());
  }
  return names;
}

Environment AllVariables(Environment HostConventions::* member) {
  Environment env;
  for (const HostConventions* host : AllHostConventions()) {
    env.insert((host->*member).begin(), (host->*member).end());
  }
  return env;
}

bool IsListed(std::string_view name, HostNames member) {
  return std::ranges::count(AllNames(member), name) > 0;
}

bool HasMarker(const fs::path& folder, HostNames member) {
  return std::ranges::any_of(AllNames(member),
                             [&](std::string_view path) { return Exists(folder / path); });
}

std::optional<DependencyFolder> InspectDependencyFolder(const fs::path& folder) {
  for (const HostConventions* host : AllHostConventions()) {
    if (host->inspect_folder == nullptr) continue;
    if (std::optional<DependencyFolder> found = host->inspect_folder(folder)) return found;
  }
  return std::nullopt;
}

std::optional<LocalPackage> ReadLocalPackage(const fs::path& file) {
  const std::string name = file.filename();
  for (const HostConventions* host : AllHostConventions()) {
    if (!IsPackageFile(*host, name)) continue;
    LocalPackage package = host->read_package(file);
    std::erase_if(package.dependencies, [&](const fs::path& folder) {
      return std::ranges::none_of(EntriesOf(folder), [&](const fs::path& entry) {
        return IsPackageFile(*host, entry.filename().native());
      });
    });
    return package;
  }
  return std::nullopt;
}

}  // namespace faultline::runner
