#include "runner/execution/outside_packages.h"

#include <algorithm>
#include <deque>
#include <optional>
#include "common/one_of.h"
#include "runner/ecosystems/aspects/manifests.h"
#include "runner/ecosystems/hosts.h"

namespace faultline::runner {
namespace {

// A package with more folders is not mounted, since it cannot all be searched for credentials.
constexpr std::size_t kMaxPackageFolders = 20'000;

// The paths to hide in a package, and the folders that it depends on.
struct OutsidePackage {
  std::vector<fs::path> hidden;
  std::vector<fs::path> dependencies;
};

bool IsPrivateName(const std::string& name) {
  return name.starts_with(".env") ||
         IsOneOf(name, {".git", ".hg", ".netrc", ".git-credentials", ".ssh", ".aws"});
}

// Returns whether the package in the folder has one of the names. The parent folder is checked too,
// since the folder may be a package's `src`.
bool IsNamedAsOneOf(const fs::path& folder, const std::set<std::string>& names) {
  for (const fs::path& candidate : {folder, folder.parent_path()}) {
    bool has_name = false;
    for (const fs::path& file : EntriesOf(candidate)) {
      const std::string name = ReadLocalPackage(file).value_or(LocalPackage()).name;
      if (names.contains(name)) return true;
      has_name |= !name.empty();
    }
    if (has_name) break;
  }
  return false;
}

void Append(const std::vector<fs::path>& more, std::vector<fs::path>& paths) {
  paths.insert(paths.end(), more.begin(), more.end());
}

// Records the entry's credentials and dependencies in `package`. Returns whether the entry is a
// folder that must be searched too.
bool ExamineEntry(const fs::path& entry, OutsidePackage& package) {
  if (IsPrivateName(entry.filename())) {
    package.hidden.push_back(entry);
    return false;
  }
  if (const std::optional<LocalPackage> manifest = ReadLocalPackage(entry)) {
    Append(manifest->dependencies, package.dependencies);
  }
  std::error_code ignored;
  if (!fs::is_directory(fs::symlink_status(entry, ignored))) return false;
  // Two kinds of folder are not searched: caches, which CACHEDIR.TAG marks, and folders of
  // installed dependencies, such as a virtualenv. For the latter, the packages that they link to
  // are added, and their files that may hold credentials are hidden.
  const std::optional<DependencyFolder> installed = InspectDependencyFolder(entry);
  if (!installed) return !Exists(entry / "CACHEDIR.TAG");
  Append(installed->linked_packages, package.dependencies);
  for (const auto& [file, content] : ReplacedFiles(entry)) package.hidden.push_back(file);
  return false;
}

std::optional<OutsidePackage> SearchPackage(const fs::path& root) {
  const HostConventions::Names credentials = AllNames(&HostConventions::package_credentials);
  OutsidePackage package;
  std::deque<fs::path> folders = {root};
  for (std::size_t searched = 0; !folders.empty(); folders.pop_front()) {
    if (++searched > kMaxPackageFolders) return std::nullopt;
    for (const std::string_view name : credentials) {
      if (Exists(folders.front() / name)) package.hidden.push_back(folders.front() / name);
    }
    for (const fs::path& entry : EntriesOf(folders.front())) {
      if (ExamineEntry(entry, package)) folders.push_back(entry);
    }
  }
  return package;
}

}  // namespace

void MountOutsidePackages(const WorkingCopy& copy, const std::set<std::string>& own_packages,
                          std::vector<fs::path> folders, HostMounts& host_mounts) {
  // Sorting puts each package before its subfolders.
  std::ranges::sort(folders);
  for (std::size_t next = 0; next < folders.size(); ++next) {
    const fs::path folder = folders[next];
    std::error_code missing;
    const fs::path real = fs::canonical(folder, missing);
    // `real / "."` exists only if `real` is a folder.
    if (missing || !folder.is_absolute() || !Exists(real / ".")) continue;
    if (host_mounts.IsVisible(real)) {
      // The target is visible already, but the symlinks that lead to it must be added.
      host_mounts.Add(folder);
      continue;
    }
    if (!host_mounts.CanAdd(real) || IsNamedAsOneOf(real, own_packages) ||
        copy.IsInAnotherCheckout(real)) {
      continue;
    }
    const std::optional<OutsidePackage> package = SearchPackage(real);
    if (!package) continue;
    host_mounts.AddPackage(folder, package->hidden);
    Append(package->dependencies, folders);
  }
}

}  // namespace faultline::runner
