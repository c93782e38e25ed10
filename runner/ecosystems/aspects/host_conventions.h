// What a run borrows from the host for one language.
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

// A package manager's downloads, or build output that is keyed by content.
struct PackageCache {
  fs::path outside;
  // Relative to the sandbox's home: where the manager looks by default.
  fs::path path_in_home;
  // The files by which to know the projects that write to it. Empty: none do.
  std::vector<std::string> project_files;
  bool useless_if_read_only = false;
  // Returns the folders, relative to the cache, that were built from a package on this host. They
  // are hidden if it is one of the project's own. May be null.
  std::vector<fs::path> (*local_builds)(const fs::path& cache,
                                        const std::string& package) = nullptr;
};

// What a user's managers have installed. Paths that do not exist are passed over.
struct UserInstallations {
  // Shows the folder that the variable names, or else the usual one, and sets the variable to it.
  void AddManagedFolder(const UserFolders& user, const std::string& variable,
                        const fs::path& usual) {
    const fs::path folder = user.Of(variable, usual);
    if (!Exists(folder)) return;
    env[variable] = folder;
    folders.push_back(folder);
  }

  Environment env;
  // Shown read-only at their own paths. Their subfolders may be installations.
  std::vector<fs::path> folders;
  // Paths whose modification time changes when another toolchain is installed or chosen.
  std::vector<fs::path> watched;
  std::vector<PackageCache> caches;
};

// The installation that an environment was made from.
struct BaseInstallation {
  fs::path program;
  // A folder of programs.
  fs::path bin;
};

// A folder of the working copy with installed dependencies. Paths are absolute.
struct DependencyFolder {
  // The names of subfolders with what tools compiled from the project's code. They are shown empty.
  std::vector<fs::path> build_output;
  // Subfolders that are copies of other folders. Where the original is part of the project, a run
  // sees the tree's version in place of the copy.
  std::map<fs::path, fs::path> copies;
  // Folders elsewhere from which it loads packages.
  std::vector<fs::path> linked_packages;
  // It is shown only with trees that have these files as the working copy has them.
  std::vector<fs::path> required_unchanged_files;
  // A script that fits it to a tree. It runs in the folder above, before the project's build.
  std::string refresh_script;
};

// A package whose source is on the host, as its manifest describes it.
struct LocalPackage {
  // May be empty.
  std::string name;
  // The folders of the packages that it depends on by path.
  std::vector<fs::path> dependencies;
};

// A file that users keep out of git, and that a package manager needs to find what is installed.
struct LocalSettingsFile {
  // Relative to a package's folder.
  std::string_view path;
  // Returns only the settings that are known to hold no credentials.
  std::string (*filter)(std::string_view content);
};

// The functions may be null.
struct HostConventions {
  using Names = std::vector<std::string_view>;

  // What programs need of a system beside /usr, relative to its root. The last name may be a glob.
  Names system_paths;
  // Variables that choose a toolchain, which are passed on as they are.
  Names version_variables;
  // Variables that name an installation's prefix.
  Names prefix_variables;
  UserInstallations (*find_installations)(const UserFolders& user) = nullptr;

  // Variables for every step, and for those that have no network.
  Environment variables;
  Environment offline_variables;
  // Variables that name a file of certificate authorities.
  Names ca_variables;

  // Paths that mark a prefix which holds one installation and nothing else.
  Names dedicated_prefix_markers;
  // Files that mark an environment of any name, which its programs need beside their `bin`.
  Names environment_markers;
  BaseInstallation (*find_base_installation)(const fs::path& prefix) = nullptr;
  // Files under a prefix that a run must not see, mostly for their credentials, and what it sees
  // in their place.
  std::map<std::string, std::string> replaced_files;

  // Names of folders of libraries. A program within one needs all of it.
  Names library_folders;
  // Names of folders that are never source, even where no .gitignore says so.
  Names never_source_folders;
  // Names of folders of compiled code that is trusted by its source's time. They are never shown.
  Names bytecode_folders;
  // Files that mark a folder of build output.
  Names build_folder_markers;
  // Returns nothing if the folder does not hold this language's installed dependencies.
  std::optional<DependencyFolder> (*inspect_folder)(const fs::path& folder) = nullptr;

  // Names of the manifests that `read_package` reads. A leading `*` stands for any text.
  Names package_files;
  LocalPackage (*read_package)(const fs::path& manifest) = nullptr;
  std::vector<LocalSettingsFile> local_settings;
  // Files in a package's folders that may hold credentials.
  Names package_credentials;
};

}  // namespace faultline::runner
