// Finds the files of a user's working copy that are not in git but that tests need: installed
// dependencies, such as node_modules, and generated version files. A run "borrows" them, which
// means that they appear in the tree that it tests.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>
#include "runner/ecosystems/aspects/host_conventions.h"
#include "runner/execution/working_copy.h"

namespace faultline::runner {

// The result of the search. Paths are relative to the working copy, except those within a
// DependencyFolder.
struct LocalDependencies {
  struct Folder {
    fs::path path;
    // The paths to borrow: the folder itself or, if git tracks a placeholder such as .gitkeep in
    // it, its other entries.
    std::vector<fs::path> parts;
    DependencyFolder contents;
  };
  // An ignored file that a build wrote to record the project's version.
  struct VersionFile {
    fs::path path;
    // The files from which it was probably generated, such as version.h.in for version.h. The
    // version file is borrowed only for a tree in which they are the same as in the working copy.
    std::vector<fs::path> required_unchanged_files;
  };

  std::vector<Folder> folders;
  std::vector<VersionFile> version_files;
  // Maps each ignored settings file of a package manager to the content that a run may see.
  std::map<fs::path, std::string> settings;
  // The names of the project's own packages.
  std::set<std::string> package_names;
  // The absolute paths of the folders that the packages' manifests depend on.
  std::vector<fs::path> path_dependencies;
};

// Searches at any depth, but skips ignored build output.
LocalDependencies FindLocalDependencies(const WorkingCopy& copy);

}  // namespace faultline::runner
