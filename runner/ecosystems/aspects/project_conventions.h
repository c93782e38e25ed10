#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>
#include "runner/ecosystems/aspects/project_files.h"

namespace faultline::runner {

struct DetectedProject {
  // What was recognised, such as "Python with pytest". Empty if nothing was.
  std::string kind;
  std::string test_command;
  // What the user must do before the command can work. One sentence each.
  std::vector<std::string> advice;
};

// Settings for one kind of project.
struct Suggestion {
  DetectedProject detected;
  // A file that belongs to this kind of project is at the root, and there are tests to run.
  bool certain = true;
  std::string junit;
  std::string setup_script;
  std::vector<std::string> setup_inputs;
  std::string build_script;
  // Otherwise the build is only offered, in a comment.
  bool needs_build = false;
  std::map<std::string, std::string> env;
};

struct ProjectConventions {
  // Returns nothing if the files suggest no project of this kind.
  std::optional<Suggestion> (*suggest)(const ProjectFiles& project_files);
};

}  // namespace faultline::runner
