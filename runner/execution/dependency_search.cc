#include "runner/execution/dependency_search.h"

#include <re2/re2.h>
#include <algorithm>
#include <optional>
#include <utility>
#include "runner/ecosystems/aspects/manifests.h"
#include "runner/ecosystems/files.h"
#include "runner/ecosystems/hosts.h"

namespace faultline::runner {
namespace {

// The search goes this deep into ignored folders, where task runners and direnv keep environments.
constexpr int kDepthInIgnoredFolders = 2;
// A larger file is assumed to hold more than a version.
constexpr std::size_t kMaxVersionFileBytes = 32 << 10;

std::string StemOf(const fs::path& path) {
  const std::string name = path.filename();
  return name.substr(0, name.find('.'));
}

bool IsNamedAsVersionFile(const fs::path& path) {
  static const RE2 kName(
      R"((?i)_*((git|scm|build|static|auto)[_-]?)?(version|revision|build[_-]?info)(_gen(erated)?|_meson)?_*(\..*)?)",
      RE2::Latin1);
  return RE2::FullMatch(path.filename().native(), kName);
}

// Returns whether the entry is a file that exists only to keep its folder in git.
bool IsPlaceholder(const WorkingCopy::Entry& entry) {
  const std::string name = entry.path.filename();
  return !entry.is_folder && (name.starts_with('.') || name.starts_with("README"));
}

// Walks a working copy once, and collects its LocalDependencies.
class DependencySearch {
 public:
  explicit DependencySearch(const WorkingCopy& copy) : copy_(copy) {}

  LocalDependencies Run() && {
    Visit("", 0);
    for (const fs::path& path : ignored_version_files_) AddVersionFile(path);
    return std::move(found_);
  }

 private:
  // `ignored_depth` counts the git-ignored folders in the path of `folder`, including itself.
  void Visit(const fs::path& folder, int ignored_depth) {
    for (const auto& [path, is_folder] : copy_.Children(folder)) {
      if (is_folder) {
        VisitFolder(path, ignored_depth);
      } else if (ignored_depth == 0) {
        VisitFile(path);
      }
    }
  }

  void VisitFolder(const fs::path& path, int ignored_depth) {
    const bool is_vendor = path.filename() == kVendorFolder;
    const bool is_libraries = IsListed(path.filename().native(), &HostConventions::library_folders);
    // An ignored folder is probably build output, where such a folder holds copies of the project's
    // own code rather than dependencies.
    if ((is_vendor || is_libraries) && ignored_depth > 0) return;

    std::optional<DependencyFolder> contents = InspectDependencyFolder(copy_.root() / path);
    if (is_vendor || contents) {
      std::vector<fs::path> parts = is_vendor ? PartsOfVendor(path) : PartsOfInstalled(path);
      if (!parts.empty()) {
        found_.folders.push_back({path, std::move(parts), contents.value_or(DependencyFolder())});
        return;
      }
      if (contents) return;
    }
    if (copy_.IsRealFolder(path) && ignored_depth < kDepthInIgnoredFolders) {
      const bool ignored = ignored_depth > 0 || copy_.IsIgnoredAndUntracked(path);
      Visit(path, ignored ? ignored_depth + 1 : 0);
    }
  }

  std::vector<fs::path> PartsOfInstalled(const fs::path& folder) const {
    if (copy_.IsUntracked(folder) || copy_.IsIgnored(folder)) return {folder};
    return {};
  }

  // Returns the parts of a vendor folder to borrow. Returns none if it holds code that is not
  // ignored, since its ignored files are then build output.
  std::vector<fs::path> PartsOfVendor(const fs::path& folder) const {
    if (copy_.IsIgnoredAndUntracked(folder)) return {folder};
    std::vector<fs::path> parts;
    for (const WorkingCopy::Entry& entry : copy_.Children(folder)) {
      if (IsPlaceholder(entry)) continue;
      if (!copy_.IsIgnoredAndUntracked(entry.path)) return {};
      parts.push_back(entry.path);
    }
    return parts;
  }

  void VisitFile(const fs::path& path) {
    if (IsNamedAsVersionFile(path)) {
      (copy_.IsIgnoredAndUntracked(path) ? ignored_version_files_ : other_version_files_)
          .push_back(path);
    }
    const std::optional<LocalPackage> package = ReadLocalPackage(copy_.root() / path);
    if (!package) return;
    if (!package->name.empty()) found_.package_names.insert(package->name);
    found_.path_dependencies.insert(found_.path_dependencies.end(), package->dependencies.begin(),
                                    package->dependencies.end());
    AddSettings(path.parent_path());
  }

  void AddSettings(const fs::path& package) {
    for (const HostConventions* host : AllHostConventions()) {
      for (const LocalSettingsFile& file : host->local_settings) {
        const std::string content = ReadManifest(copy_.root() / package / file.path);
        if (!content.empty() && copy_.IsUntracked(package / file.path)) {
          found_.settings[package / file.path] = file.filter(content);
        }
      }
    }
  }

  void AddVersionFile(const fs::path& path) {
    std::error_code unreadable;
    const fs::path full = copy_.root() / path;
    if (!IsCode(path.native()) && path.filename() != "VERSION") return;
    if (fs::is_symlink(full, unreadable) || fs::file_size(full, unreadable) > kMaxVersionFileBytes)
      return;

    LocalDependencies::VersionFile file = {path};
    for (const fs::path& other : other_version_files_) {
      if (StemOf(other) != StemOf(path) || other.filename() == path.filename()) continue;
      // The file may have been compiled from this source file, as version.js from version.ts. It is
      // then build output, and is not borrowed.
      if (IsCode(other.native())) return;
      if (other.parent_path() == path.parent_path())
        file.required_unchanged_files.push_back(copy_.root() / other);
    }
    found_.version_files.push_back(std::move(file));
  }

  const WorkingCopy& copy_;
  LocalDependencies found_;
  std::vector<fs::path> ignored_version_files_;
  std::vector<fs::path> other_version_files_;
};

}  // namespace

LocalDependencies FindLocalDependencies(const WorkingCopy& copy) {
  return DependencySearch(copy).Run();
}

}  // namespace faultline::runner
