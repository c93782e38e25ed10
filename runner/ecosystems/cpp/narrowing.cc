// Narrows a GoogleTest command: rewrites it so that it runs a single test case.

#include "absl/strings/str_join.h"
#include "common/one_of.h"
#include "common/text.h"
#include "runner/ecosystems/cpp/toolset.h"
#include "runner/tools/selection.h"

namespace faultline::runner::cpp {
namespace {

// The test binary is a build product, so it is not in the tree and cannot be inspected. Unless the
// command has a GoogleTest flag, any program in the project's folder is therefore only a possible
// match.
Selector::Match MatchGoogleTest(const Launch& launch) {
  const CommandLine& command = launch.command;
  if (IsOneOf(command.program(), {"sh", "bash", "make", "ctest", "bazel", "valgrind"})) {
    return Selector::Match::kNo;
  }
  if (HasGoogleTestFlag(command)) return Selector::Match::kYes;
  const bool in_project = Contains(command[0], "/") && launch.tree.FromRoot(command[0]);
  return in_project && !command.is_module() ? Selector::Match::kMaybe : Selector::Match::kNo;
}

bool NarrowGoogleTest(const SelectedCase& test, Launch& launch) {
  launch.command.RemoveFlag({"--gtest_filter"});
  launch.command.Append(
      {"--gtest_filter=" + ReplaceRuntimeNameParts(absl::StrJoin(test.names, "."), "*")});
  return true;
}

}  // namespace

NarrowingRules MakeNarrowingRules() {
  return {.selectors = {{MatchGoogleTest, NarrowGoogleTest}}};
}

}  // namespace faultline::runner::cpp
