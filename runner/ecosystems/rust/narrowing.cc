// Narrows a Cargo test command: rewrites it so that it runs a single test case.

#include <algorithm>

#include "absl/strings/str_join.h"
#include "runner/ecosystems/rust/cargo_target.h"
#include "runner/ecosystems/rust/toolset.h"
#include "runner/syntax/test_cases.h"
#include "runner/tools/operands.h"
#include "runner/tools/selection.h"

namespace faultline::runner::rust {
namespace {

Selector::Match MatchCargoTest(const Launch& launch) {
  return Selector::YesIf(IsCargoTest(launch.command));
}

bool NarrowCargoTest(const SelectedCase& test, Launch& launch) {
  std::optional<CargoTarget> target = FindCargoTarget(launch.tree, test.path);
  if (!target) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-p", "--package", "--exclude", "--manifest-path", "--bin", "--test",
                        "--example", "--bench", "--skip"});
  command.RemoveFlag({"--workspace", "--all", "--all-targets", "--lib", "--bins", "--tests",
                      "--examples", "--benches", "--doc", "--exact"});
  const std::size_t first = command.Find({"test", "t"}).value_or(1) + 1;
  RemoveOperands(command, test.path,
                 {.first = first, .valued = "-F -j -Z --config --features --target --target-dir"});
  command.Append(target->options);

  std::ranges::copy(test.names, std::back_inserter(target->modules));
  const std::string name = absl::StrJoin(target->modules, "::");
  if (!command.Has({"--"})) command.Insert(command.size(), {"--"});
  // If the end of the case's name is known only at run time, leave out --exact, so that the known
  // part is matched as a substring.
  if (!name.ends_with(kRuntimeNamePart)) command.Insert(command.size(), {"--exact"});
  command.Insert(command.size(), {ReplaceRuntimeNameParts(name, "")});
  return true;
}

}  // namespace

NarrowingRules MakeNarrowingRules() {
  return {.selectors = {{MatchCargoTest, NarrowCargoTest}},
          .files = {"Cargo.toml", "src/lib.rs", "src/main.rs", "main.rs"}};
}

}  // namespace faultline::runner::rust
