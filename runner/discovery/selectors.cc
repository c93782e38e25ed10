#include "runner/discovery/selectors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/text.h"
#include "runner/discovery/cargo_target.h"
#include "runner/discovery/operands.h"
#include "runner/ecosystems/languages.h"
#include "runner/syntax/test_cases.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

std::string WithComputedAs(const std::string& name, const std::string& wildcard) {
  return absl::StrReplaceAll(name, {{std::string(kComputed), wildcard}});
}

// A regular expression for the names, with `separator` between them. It has no anchors.
std::string Expression(CaseName names, const std::string& separator = "") {
  static const Pattern kSpecial(R"([\\^$.*+?()[\]{}|])");
  for (std::string& name : names) {
    name = WithComputedAs(kSpecial.ReplaceAll(name, R"(\\\0)"), ".*");
    absl::StrReplaceAll({{"\n", R"(\n)"}}, &name);
  }
  return absl::StrJoin(names, separator);
}

bool Pytest(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-k", "-m"});
  command.RemoveFlag({"--pyargs"});
  RemoveOperands(command, *file,
                 {.valued = "-c -n -o -p -r -W --basetemp --confcutdir --config-file --cov "
                            "--cov-config --cov-report --deselect --html --ignore --ignore-glob "
                            "--junit-xml --junitxml --log-file --override-ini --rootdir"});
  command.Insert(1, {fmt::format("{}::{}", *file, absl::StrJoin(test.name, "::"))});
  return true;
}

bool Unittest(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file || test.name.size() != 2) return false;
  CommandLine& command = launch.command;
  const std::string name = absl::StrJoin(test.name, ".");
  command.RemoveOption({"-k", "-p", "--pattern"});

  // Discovery decides what is on the module path, so a command that uses it goes on doing so.
  if (command[1] == "discover" || command.Has({"-s", "--start-directory"})) {
    const fs::path path = *file;
    command.Append(
        {"-p", path.filename(), "-k", fmt::format("*{}.{}", path.stem().string(), name)});
    return true;
  }
  RemoveOperands(command, *file, {});
  std::string module = fs::path(*file).replace_extension();
  std::ranges::replace(module, '/', '.');
  command.Append({fmt::format("{}.{}", module, name)});
  return true;
}

bool NodeTest(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"--test-name-pattern"});
  RemoveOperands(command, *file,
                 {.valued = "-C -r --env-file --experimental-loader --import --loader --require "
                            "--test-coverage-exclude --test-coverage-include --test-global-setup "
                            "--test-reporter --test-reporter-destination"});
  // Node 20 matches a case's own title alone, and reads no option after a file.
  command.Append({fmt::format("--test-name-pattern=^{}$", Expression({test.name.back()}))});
  command.Insert(command.size(), {*file});
  return true;
}

bool Jest(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-t", "--testNamePattern", "--testPathPattern", "--testPathPatterns"});
  command.RemoveFlag({"--runTestsByPath"});
  RemoveOperands(command, *file,
                 {.valued = "-c -w --config --coverageDirectory --env --globalSetup --preset "
                            "--projects --reporters --rootDir --roots --setupFiles "
                            "--setupFilesAfterEnv --testMatch --testPathIgnorePatterns"});
  command.Insert(
      1, {"--runTestsByPath", *file, "-t", fmt::format("^{}$", Expression(test.name, " "))});
  return true;
}

bool Vitest(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-t", "--testNamePattern"});
  RemoveOperands(command, *file,
                 {.valued = "-c -r --config --dir --exclude --outputFile --project --reporter "
                            "--root --workspace"});
  // What stands before and between the titles differs from version to version.
  command.Insert(1, {"run", *file, "-t", fmt::format("^ ?{}$", Expression(test.name, "( | > )"))});
  return true;
}

bool Mocha(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-g", "--grep", "-f", "--fgrep", "--spec"});
  command.RemoveFlag({"-i", "--invert"});
  // A file that is named on its own may hold hooks for all the others.
  const auto is_one_file = [&](std::string_view word) {
    return LanguageOf(word) != nullptr && !Contains(word, "*") && word != *file;
  };
  RemoveOperands(command, *file,
                 {.valued = "-j -n -O -r -R -s -t -u --config --exclude --extension --file "
                            "--ignore --import --loader --node-option --package --reporter "
                            "--reporter-option --reporter-options --require",
                  .keep = is_one_file});
  command.Append({fmt::format("--grep=^{}$", Expression(test.name, " ")), *file});
  return true;
}

bool Playwright(const SelectedCase& test, Launch& launch) {
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file) return false;
  CommandLine& command = launch.command;
  command.RemoveOption({"-g", "--grep", "--grep-invert"});
  RemoveOperands(command, *file,
                 {.first = 2, .valued = "-c -j --config --output --project --reporter --tsconfig"});
  // A full title starts with the project and the file, and has tags after any of its parts.
  CaseName titles = test.name;
  titles.insert(titles.begin(), fs::path(*file).filename());
  command.Insert(2, {Expression({*file}) + "$", "--grep",
                     Expression(titles, R"(( @\S+)* )") + R"(( @\S+)*$)"});
  return true;
}

bool GoTest(const SelectedCase& test, Launch& launch) {
  CommandLine& command = launch.command;
  const bool moves = command[1] == "-C";
  if (moves) launch.tree = launch.tree.From(command[2]);
  const std::size_t first = moves ? 4 : 2;
  const std::optional<std::string> file = PathFor(launch, test.path);
  if (!file || !file->ends_with("_test.go") || Contains("/" + *file, "/testdata/")) return false;
  command.RemoveOption({"-run", "--run", "-skip", "--skip"});
  // Packages are relative or import paths, and come before any words for the test binary.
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
                         fmt::format("^{}$", Expression(test.name))});
  command.Insert(command.size(), for_binary);
  return true;
}

bool CargoTest(const SelectedCase& test, Launch& launch) {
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

  std::ranges::copy(test.name, std::back_inserter(target->modules));
  const std::string name = absl::StrJoin(target->modules, "::");
  if (!command.Has({"--"})) command.Insert(command.size(), {"--"});
  if (!name.ends_with(kComputed)) command.Insert(command.size(), {"--exact"});
  command.Insert(command.size(), {WithComputedAs(name, "")});
  return true;
}

bool GoogleTest(const SelectedCase& test, Launch& launch) {
  launch.command.RemoveFlag({"--gtest_filter"});
  launch.command.Append({"--gtest_filter=" + WithComputedAs(absl::StrJoin(test.name, "."), "*")});
  return true;
}

constexpr auto kSelectors = std::to_array<Selector>({
    {"pytest", "python", Pytest},
    {"unittest", "python", Unittest},
    {"node --test", "javascript", NodeTest},
    {"jest", "javascript", Jest},
    {"vitest", "javascript", Vitest},
    {"mocha", "javascript", Mocha},
    {"playwright", "javascript", Playwright},
    {"go test", "go", GoTest},
    {"cargo test", "rust", CargoTest},
    {"googletest", "cpp", GoogleTest},
});

}  // namespace

const Selector* SelectorFor(std::string_view tool) {
  const auto* found = std::ranges::find(kSelectors, tool, &Selector::tool);
  return found == kSelectors.end() ? nullptr : found;
}

bool Reads(const Selector& selector, std::string_view path) {
  const Ecosystem* ecosystem = EcosystemOf(path);
  return ecosystem != nullptr && ecosystem->name == selector.ecosystem;
}

}  // namespace faultline::runner
