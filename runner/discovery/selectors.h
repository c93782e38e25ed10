// How each test tool is told to run one case.
#pragma once

#include <string>
#include <string_view>

#include "runner/syntax/changed_cases.h"
#include "runner/tools/tool.h"

namespace faultline::runner {

struct SelectedCase {
  // From the tree's root.
  std::string path;
  CaseName name;
};

struct Selector {
  // As Tool::name.
  std::string_view tool;
  // As Ecosystem::name.
  std::string_view ecosystem;
  // Replaces whatever the command selects with this case. False if the tool cannot run it.
  bool (*narrow)(const SelectedCase& test, Launch& launch);
};

// Null for a tool that has none.
const Selector* SelectorFor(std::string_view tool);

// Whether the tool runs tests in this file's language.
bool Reads(const Selector& selector, std::string_view path);

}  // namespace faultline::runner
