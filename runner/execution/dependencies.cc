#include "runner/execution/dependencies.h"

#include <algorithm>
#include <optional>
#include <utility>
#include "common/text.h"
#include "runner/ecosystems/hosts.h"
#include "runner/execution/ignored_paths.h"
#include "runner/execution/outside_packages.h"
#include "runner/sandbox/spec.h"

namespace faultline::runner {
namespace {

bool TreeHasFolder(const Checkout& checkout, const fs::path& folder) {
  return folder.empty() || checkout.files.Find(folder).is_folder();
}

// Adds to `packages` the outside folders from which the user's active environments load packages.
// An example is the source folder of an editable install in an activated virtualenv.
void AddLinkedFromActiveEnvironments(const Environment& host_env, std::vector<fs::path>& packages) {
  for (const std::string_view variable : AllNames(&HostConventions::prefix_variables)) {
    const fs::path prefix = UserFolders(host_env).Get(std::string(variable));
    if (!prefix.is_absolute()) continue;
    if (const std::optional<DependencyFolder> installed = InspectDependencyFolder(prefix)) {
      packages.insert(packages.end(), installed->linked_packages.begin(),
                      installed->linked_packages.end());
    }
  }
}

}  // namespace

absl::StatusOr<WorkingCopyDependencies> WorkingCopyDependencies::Find(const fs::path& working_copy,
                                                                      const fs::path& cache,
                                                                      const Environment& host_env,
                                                                      HostMounts& host_mounts) {
  WorkingCopy copy(working_copy);
  RETURN_IF_ERROR(copy.Open());
  WorkingCopyDependencies dependencies;
  dependencies.root_ = working_copy;
  LocalDependencies& found = dependencies.found_ = FindLocalDependencies(copy);
  std::erase_if(found.folders, [&](const LocalDependencies::Folder& folder) {
    return IsWithin(working_copy / folder.path, cache);
  });

  std::vector<fs::path> packages = found.path_dependencies;
  AddLinkedFromActiveEnvironments(host_env, packages);
  for (const LocalDependencies::Folder& folder : found.folders) {
    // Skip tracked folders, since a commit may hold symlinks to any path on the host.
    const auto is_untracked = [&](const fs::path& part) { return copy.IsUntracked(part); };
    if (!std::ranges::all_of(folder.parts, is_untracked)) continue;
    host_mounts.Add(working_copy / folder.path);
    std::error_code missing;
    const fs::path real = fs::canonical(working_copy / folder.path, missing);
    if (!missing && !IsWithin(real, working_copy) && host_mounts.IsVisible(real)) {
      dependencies.link_targets_[folder.path] = real;
    }
    host_mounts.AddBaseOf(working_copy / folder.path);
    const std::vector<fs::path>& linked = folder.contents.linked_packages;
    packages.insert(packages.end(), linked.begin(), linked.end());
  }
  MountOutsidePackages(copy, found.package_names, std::move(packages), host_mounts);
  return dependencies;
}

void WorkingCopyDependencies::AddFolders(MountLayout& layout) const {
  for (const LocalDependencies::Folder& folder : found_.folders) AddFolder(folder, layout);
}

std::string WorkingCopyDependencies::AddFor(const Checkout& checkout, MountLayout& layout) const {
  std::string script;
  for (const LocalDependencies::Folder& folder : found_.folders) {
    if (!MatchesCheckout(checkout, folder.contents.required_unchanged_files) ||
        !AddFolder(folder, layout))
      continue;
    ReplaceCopies(folder, checkout, layout);
    if (folder.contents.refresh_script.empty()) continue;
    script += fmt::format("(cd {} || exit\n{}\n) || exit\n",
                          ShellJoin({(root_ / folder.path).parent_path()}),
                          folder.contents.refresh_script);
  }
  for (const LocalDependencies::VersionFile& file : found_.version_files) {
    if (TreeHasFolder(checkout, file.path.parent_path()) &&
        MatchesCheckout(checkout, file.required_unchanged_files)) {
      layout.Borrow(file.path);
    }
  }
  for (const auto& [path, content] : found_.settings) layout.BorrowAs(path, content);
  return script;
}

void WorkingCopyDependencies::HideLocalBuilds(const PackageCache& cache,
                                              MountLayout& layout) const {
  if (cache.local_builds == nullptr) return;
  for (const std::string& package : found_.package_names) {
    // The name comes from a manifest and is used as a path, so it must not lead out of the cache.
    if (!StaysInside(package)) continue;
    for (const fs::path& build : cache.local_builds(cache.outside, package)) {
      layout.AddEmptyVolume(kHomeInside / cache.path_in_home / build);
    }
  }
}

// Returns whether each of these files is the same in the checkout as in the working copy. If one
// differs, what was installed from it is not valid for the checkout.
bool WorkingCopyDependencies::MatchesCheckout(
    const Checkout& checkout, const std::vector<fs::path>& required_unchanged_files) const {
  return std::ranges::all_of(required_unchanged_files, [&](const fs::path& file) {
    const FolderStack::Item item = checkout.files.Find(file.lexically_relative(root_));
    return item.type() == fs::file_type::regular && ReadFile(item.on_host()) == ReadFile(file);
  });
}

// Makes the working copy's folder visible in the sandbox's tree. Returns whether any part of it was
// added to the layout.
bool WorkingCopyDependencies::AddFolder(const LocalDependencies::Folder& folder,
                                        MountLayout& layout) const {
  bool shown = false;
  // Borrow makes a path of the working copy visible, unless the tree has that path itself.
  for (const fs::path& part : folder.parts) shown |= layout.Borrow(part);
  if (!shown) return false;

  fs::path real = root_ / folder.path;
  std::error_code ignored;
  if (const auto target = link_targets_.find(folder.path); target != link_targets_.end()) {
    real = target->second;
    layout.MakeWritable(real);
  } else if (fs::is_symlink(real, ignored)) {
    return true;
  }
  // Hide what the user built from the working copy, so that the run cannot use it in place of the
  // code under test.
  for (const fs::path& output : folder.contents.build_output) {
    if (Exists(real / output)) layout.AddMount(Mount::EmptyFolder(real / output));
  }
  return true;
}

// A dependency folder may hold copies of the project's own folders. Makes each such copy show the
// checkout's version of the original, or nothing if the checkout lacks it.
void WorkingCopyDependencies::ReplaceCopies(const LocalDependencies::Folder& folder,
                                            const Checkout& checkout, MountLayout& layout) const {
  for (const auto& [copy, original] : folder.contents.copies) {
    std::error_code missing;
    const bool is_in_folder =
        IsWithin(copy, root_ / folder.path) && fs::canonical(copy, missing) == copy;
    if (!is_in_folder || !IsWithin(original, root_)) continue;
    const fs::path source = original.lexically_relative(root_);
    if (checkout.files.Find(source).is_folder()) {
      layout.AddAlias(copy.lexically_relative(root_), source);
    } else {
      layout.AddEmptyVolume(copy);
    }
  }
}

}  // namespace faultline::runner
