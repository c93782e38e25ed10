// Narrows a `go test` command: rewrites it so that it runs a single test case.

#include <fmt/format.h>

#include "common/text.h"
#include "runner/ecosystems/go/toolset.h"
#include "runner/tools/operands.h"
#include "runner/tools/selection.h"

namespace faultline::runner::go {
namespace {

Selector::Match MatchGoTest(const Launch& launch) {
  return Selector::YesIf(Subcommand(launch.command) == "test");
}

bool NarrowGoTest(const SelectedCase& test, Launch& launch) {
  CommandLine& command = launch.command;
  // `go -C FOLDER test` changes to that folder first.
  const bool moves = command[1] == "-C";
  if (moves) launch.tree = launch.tree.From(command[2]);
  const std::size_t first = moves ? 4 : 2;
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file || !file->ends_with("_test.go") || Contains("/" + *file, "/testdata/")) return false;
  command.RemoveOption({"-run", "--run", "-skip", "--skip"});
  // Set aside `-args` and the words after it, which are for the test binary and are not packages.
  std::vector<std::string> for_binary;
  for (const std::size_t args = command.Find({"-args"}).value_or(command.size());
       args < command.size(); command.Erase(args)) {
    for_binary.emplace_back(command[args]);
  }
  const auto is_no_package = [](std::string_view word) {
    return word != "." && word != "all" && !Contains(word, "/");
  };
  RemoveOperands(command, *file,
                 {.first = first,
                  .valued = "-coverpkg -coverprofile -cpuprofile -exec -gcflags -ldflags "
                            "-memprofile -modfile -o -outputdir -overlay -toolexec -trace",
                  .keep = is_no_package});
  command.Insert(first, {"." / fs::path(*file).parent_path(), "-run",
                         fmt::format("^{}$", NamePattern(test.names))});
  command.Insert(command.size(), for_binary);
  return true;
}

}  // namespace

NarrowingRules MakeNarrowingRules() {
  return {.selectors = {{MatchGoTest, NarrowGoTest}}};
}

}  // namespace faultline::runner::go
