#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>
#include "runner/ecosystems/aspects/project_files.h"

namespace faultline::runner {

// The kind of project that `faultline init` detected, and how to test it.
struct DetectedProject {
  // The kind of project, such as "Python with pytest". Empty if none was recognised.
  std::string kind;
  std::string test_command;
  // Steps that the user must take before the command can work, one sentence each.
  std::vector<std::string> advice;
};

// Suggested faultline.toml settings for one kind of project.
struct Suggestion {
  DetectedProject detected;
  // True if the root has this kind of project's manifest and the project has tests.
  bool certain = true;
  std::string junit;
  std::string setup_script;
  std::vector<std::string> setup_inputs;
  std::string build_script;
  // If false, `build_script` is written to faultline.toml commented out.
  bool needs_build = false;
  std::map<std::string, std::string> env;
};

// How to recognise one language's projects and suggest their settings.
struct ProjectConventions {
  // Returns nullopt if the files do not look like a project of this kind.
  std::optional<Suggestion> (*suggest)(const ProjectFiles& project_files);
};

}  // namespace faultline::runner
