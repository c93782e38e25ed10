// Rules for rewriting a project's test command so that it runs a single case.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/tool.h"

namespace faultline::runner {

// The case that a narrowed command should run.
struct SelectedCase {
  // The test file, relative to the tree's root.
  std::string path;
  // The enclosing suites and then the case's own name, as in TestCase::names.
  std::vector<std::string> names;
};

// Recognises one test tool's command, and rewrites it to run a single case.
struct Selector {
  enum class Match {
    kNo,
    // The program is not built yet, so it cannot be inspected. It counts as a match only if the
    // project has cases for this tool.
    kMaybe,
    kYes,
  };

  static Match YesIf(bool matches) { return matches ? Match::kYes : Match::kNo; }

  Match (*match)(const Launch& launch);
  // Replaces the command's test selection with this case. Returns false if the tool cannot run it.
  bool (*narrow)(const SelectedCase& test, Launch& launch);
};

// The shell script that a package manager runs for a command such as `npm test`.
struct PackageScript {
  // Shell commands that repeat the manager's preparation steps. Each ends with `&&`.
  std::string preamble;
  // The script, with the command's extra arguments appended.
  std::string text;
  // The tree, viewed from the script's working directory.
  TreeView tree;
};

// One language's rules for selecting a case. Any field may be left unset.
struct NarrowingRules {
  std::vector<Selector> selectors;
  // Each function recognises a wrapper program that only starts another program. If the command
  // begins with that wrapper, the function advances the command to the wrapped program and returns
  // true.
  std::vector<bool (*)(Launch& launch)> launchers;
  std::optional<PackageScript> (*find_script)(Launch& launch) = nullptr;
  // The names of the files that these rules read, such as Cargo.toml. They may be in a test's
  // folder or any folder above it.
  std::vector<std::string_view> files;
};

}  // namespace faultline::runner
