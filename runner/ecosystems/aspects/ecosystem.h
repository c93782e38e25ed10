// What Faultline knows of one language. Each subfolder fills in one Ecosystem.
#pragma once

#include <string_view>
#include <vector>

namespace faultline::runner {

struct FileConventions;
struct HostConventions;
struct Language;
struct ProjectConventions;
struct Toolset;

// The aspects live as long as the program. A null one means that the language has nothing to add.
struct Ecosystem {
  // The name of its folder.
  std::string_view name;
  // Which files are tests, test settings and manifests.
  const FileConventions* files = nullptr;
  // Grammars, test cases, tests within source files, and mutants.
  std::vector<const Language*> languages;
  // What a run borrows from the host.
  const HostConventions* host = nullptr;
  // How to recognise a project and find its test command.
  const ProjectConventions* project = nullptr;
  // Its test tools.
  const Toolset* toolset = nullptr;
};

}  // namespace faultline::runner
