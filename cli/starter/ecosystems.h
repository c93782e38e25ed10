#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/starter/starter.h"
#include "cli/starter/survey.h"

namespace faultline::cli {

// Settings for one kind of project.
struct Suggestion {
  Starter starter;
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

// One for each kind of project that the files suggest, likeliest first.
std::vector<Suggestion> Suggest(const Survey& survey);

}  // namespace faultline::cli
