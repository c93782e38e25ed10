// How a project's test command is narrowed to one case. Unlike running one, this reads its words.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/tool.h"

namespace faultline::runner {

struct SelectedCase {
  // From the tree's root.
  std::string path;
  // As TestCase::names.
  std::vector<std::string> names;
};

// How one test tool is told to run one case.
struct Selector {
  enum class Match {
    kNo,
    // The program is not built yet, so only the project's cases can tell.
    kMaybe,
    kYes,
  };

  static Match YesIf(bool matches) { return matches ? Match::kYes : Match::kNo; }

  Match (*match)(const Launch& launch);
  // Replaces whatever the command selects with this case. False if the tool cannot run it.
  bool (*narrow)(const SelectedCase& test, Launch& launch);
};

// A shell script that a package manager runs for a command.
struct PackageScript {
  // Shell commands that do what the manager does first. Each ends with `&&`.
  std::string preamble;
  // With the command's arguments at its end.
  std::string text;
  // From where it runs.
  TreeView tree;
};

// Any field may be left unset.
struct NarrowingRules {
  std::vector<Selector> selectors;
  // Each steps over a program that only starts another, and returns whether it did.
  std::vector<bool (*)(Launch& launch)> launchers;
  std::optional<PackageScript> (*find_script)(Launch& launch) = nullptr;
  // The files that these read, in a test's folder or one above it.
  std::vector<std::string_view> files;
};

}  // namespace faultline::runner
