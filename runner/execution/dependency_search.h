// Finding what a working copy has installed or generated, and git does not track.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>
#include "runner/ecosystems/aspects/host_conventions.h"
#include "runner/execution/working_copy.h"

namespace faultline::runner {

// Paths are relative to the working copy, except within the languages' own records.
struct LocalDependencies {
  struct Folder {
    fs::path path;
    // The folder itself, or its entries if git tracks a placeholder in it.
    std::vector<fs::path> parts;
    DependencyFolder contents;
  };
  // An ignored file that a build wrote to record the project's version.
  struct VersionFile {
    fs::path path;
    // As DependencyFolder::required_unchanged_files: its templates.
    std::vector<fs::path> required_unchanged_files;
  };

  std::vector<Folder> folders;
  std::vector<VersionFile> version_files;
  // Package managers' ignored settings, with the content that a run may see.
  std::map<fs::path, std::string> settings;
  // The project's own packages.
  std::set<std::string> package_names;
  // Absolute: the folders that their manifests name.
  std::vector<fs::path> path_dependencies;
};

// Searches at any depth, but passes over what is part of ignored build output.
LocalDependencies FindLocalDependencies(const WorkingCopy& copy);

}  // namespace faultline::runner
