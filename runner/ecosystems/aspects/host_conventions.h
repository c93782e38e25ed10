// Describes the toolchains, caches and dependencies that a sandboxed run uses from the host, per
// language.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "common/files.h"
#include "common/process.h"
#include "runner/ecosystems/aspects/user_folders.h"

namespace faultline::runner {

// A cache of a package manager's downloads, or of build output that is keyed by content.
struct PackageCache {
  // The cache's path on the host.
  fs::path outside;
  // The manager's default location for the cache, relative to the sandbox's home folder.
  fs::path path_in_home;
  // Names of files, such as pom.xml, that identify the projects that write to the cache. If empty,
  // no project writes to it.
  std::vector<std::string> project_files;
  // If true, the cache is not mounted for a run that may not write to it.
  bool useless_if_read_only = false;
  // Returns the folders, relative to the cache, that were built from `package` on this host. They
  // are hidden from runs if the package belongs to the project under test. May be null.
  std::vector<fs::path> (*local_builds)(const fs::path& cache,
                                        const std::string& package) = nullptr;
};

// The toolchains and caches that a user's package and version managers have installed. Paths that
// do not exist are ignored.
struct UserInstallations {
  // Exposes the folder that `variable` names, or `usual` if it is unset, and sets the variable to
  // that folder in the sandbox.
  void AddManagedFolder(const UserFolders& user, const std::string& variable,
                        const fs::path& usual) {
    const fs::path folder = user.Of(variable, usual);
    if (!Exists(folder)) return;
    env[variable] = folder;
    folders.push_back(folder);
  }

  Environment env;
  // These folders are mounted read-only at their host paths. Each of their subfolders may hold an
  // installed toolchain.
  std::vector<fs::path> folders;
  // The modification times of these paths change when a toolchain is installed or selected.
  std::vector<fs::path> watched;
  std::vector<PackageCache> caches;
};

// The installation from which a virtual environment was created.
struct BaseInstallation {
  fs::path program;
  // The installation's folder of programs.
  fs::path bin;
};

// A folder of installed dependencies in the working copy. Paths are absolute.
struct DependencyFolder {
  // Names of subfolders that hold output compiled from the project's code. Runs see them as empty.
  std::vector<fs::path> build_output;
  // Maps each subfolder that is a copy of another folder to the original. If the original is part
  // of the project, a run sees the version in the tree under test instead of the copy.
  std::map<fs::path, fs::path> copies;
  // Folders outside this one from which packages are loaded.
  std::vector<fs::path> linked_packages;
  // The folder is mounted only if these files are the same in the tree under test and in the user's
  // working copy.
  std::vector<fs::path> required_unchanged_files;
  // A shell script that updates the folder to match the tree under test. It runs in the parent
  // folder, before the project's build.
  std::string refresh_script;
};

// A package whose source is on the host, as its manifest describes it.
struct LocalPackage {
  // The package's name, or empty if the manifest gives none.
  std::string name;
  // The folders of the packages that this package depends on by path.
  std::vector<fs::path> dependencies;
};

// An untracked settings file that a package manager needs in order to find installed packages.
struct LocalSettingsFile {
  // The file's path, relative to a package's folder.
  std::string_view path;
  // Returns only the settings that are known to hold no credentials.
  std::string (*filter)(std::string_view content);
};

// What a run needs from the host for one language. Any function pointer may be null.
struct HostConventions {
  using Names = std::vector<std::string_view>;

  // System paths outside /usr that programs need, relative to the root. The last component may be a
  // glob.
  Names system_paths;
  // Variables that select a toolchain version. They are passed to the sandbox unchanged.
  Names version_variables;
  // Variables whose value is an installation prefix.
  Names prefix_variables;
  UserInstallations (*find_installations)(const UserFolders& user) = nullptr;

  // `variables` are set for every sandbox command, and `offline_variables` for those that have no
  // network.
  Environment variables;
  Environment offline_variables;
  // Variables whose value is the path of a CA bundle.
  Names ca_variables;

  // An installation prefix (the parent of a `bin` folder) that contains one of these paths holds a
  // single installation and nothing else, so it is safe to mount whole.
  Names dedicated_prefix_markers;
  // Files that identify a virtual environment. Its programs need them beside the `bin` folder.
  Names environment_markers;
  // Returns the installation from which the virtual environment at `prefix` was created.
  BaseInstallation (*find_base_installation)(const fs::path& prefix) = nullptr;
  // Maps files under a prefix that a run must not see, usually because they hold credentials, to
  // the content that the run sees instead.
  std::map<std::string, std::string> replaced_files;

  // Names of folders of installed libraries, such as node_modules. A program inside such a folder
  // needs the whole folder.
  Names library_folders;
  // Names of folders that are never source, even if no .gitignore lists them.
  Names never_source_folders;
  // Names of folders of cached bytecode, such as __pycache__. They are never mounted, because only
  // the source's modification time tells whether the bytecode is current.
  Names bytecode_folders;
  // Files that identify a folder of build output.
  Names build_folder_markers;
  // Returns nullopt unless the folder holds this language's installed dependencies.
  std::optional<DependencyFolder> (*inspect_folder)(const fs::path& folder) = nullptr;

  // Names of the manifests that `read_package` reads. A leading `*` matches any text.
  Names package_files;
  LocalPackage (*read_package)(const fs::path& manifest) = nullptr;
  std::vector<LocalSettingsFile> local_settings;
  // Files in a local package's folders that may hold credentials. They are hidden from runs.
  Names package_credentials;
};

}  // namespace faultline::runner
