#include "runner/discovery/changed_tests.h"

#include <map>
#include <set>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/files.h"
#include "common/messages.h"
#include "common/text.h"
#include "runner/discovery/rewrite.h"
#include "runner/discovery/selectors.h"
#include "runner/ecosystems/languages.h"
#include "runner/syntax/test_cases.h"
#include "runner/tools/tools.h"

namespace faultline::runner {
namespace {

// Commands are read as if the tree were here. Any absolute path would do.
constexpr std::string_view kRoot = "/tree";

// Copies into `folder` the files above the tests that say what a command means for them.
absl::Status CopyManifests(const std::set<std::string>& test_files, const FileReader& read,
                           const fs::path& folder) {
  std::set<fs::path> above = {""};
  for (const std::string& file : test_files) {
    fs::path path;
    for (const fs::path& part : fs::path(file).parent_path()) {
      if (part == ".." || part == "/") break;
      above.insert(path /= part);
    }
  }
  for (const fs::path& path : above) {
    for (const char* name : {"package.json", ".npmrc", ".yarnrc.yml", "Cargo.toml", "src/lib.rs",
                             "src/main.rs", "main.rs"}) {
      const std::optional<std::string> content = read(path / name);
      if (!content) continue;
      RETURN_IF_ERROR(MakeFolders((folder / path / name).parent_path()));
      RETURN_IF_ERROR(WriteFile(folder / path / name, *content));
    }
  }
  return absl::OkStatus();
}

// Those in the selector's languages. A case that merely moved out of a deleted file, as in a
// rename, is unchanged.
std::vector<SelectedCase> ChangedCasesFor(const Selector& selector,
                                          const std::set<std::string>& test_files,
                                          const FileReader& before, const FileReader& on_fix) {
  std::map<std::string, std::string> present;
  std::vector<std::string> deleted;
  for (const std::string& path : test_files) {
    if (!Reads(selector, path)) continue;
    if (std::optional<std::string> content = on_fix(path)) {
      present.emplace(path, *std::move(content));
    } else {
      deleted.push_back(before(path).value_or(""));
    }
  }

  std::vector<SelectedCase> cases;
  for (const auto& [path, content] : present) {
    std::vector<std::string> earlier = deleted;
    earlier.push_back(before(path).value_or(""));
    for (CaseName& name : ChangedCases(*LanguageOf(path), content, earlier)) {
      cases.push_back({path, std::move(name)});
    }
  }
  return cases;
}

bool IsCommitted(const Launch& launch, const FileReader& read) {
  const fs::path program = (launch.tree.directory_inside() / launch.command[0]).lexically_normal();
  return read(program.lexically_relative(launch.tree.root_inside())).has_value();
}

std::string DisplayName(const CaseName& name) {
  return absl::StrReplaceAll(absl::StrJoin(name, "::"), {{std::string(kComputed), "*"}});
}

v1::ChangedTests WholeCommand(const v1::ListChangedTests& question) {
  v1::ChangedTests answer;
  *answer.add_tests()->mutable_argv() = question.test_command();
  return answer;
}

}  // namespace

absl::StatusOr<v1::ChangedTests> FindChangedTests(const v1::ListChangedTests& question,
                                                  const FileReader& before,
                                                  const FileReader& on_fix) {
  if (question.test_command().empty()) return BadInput("the project has no test command");
  const std::set<std::string> files(question.test_files().begin(), question.test_files().end());
  std::error_code ignored;
  ASSIGN_OR_RETURN(const TempFolder tree, TempFolder::Create(fs::temp_directory_path(ignored)));
  RETURN_IF_ERROR(CopyManifests(files, on_fix, tree.path()));

  const Launch whole = {CommandLine(ToVector(question.test_command()), {}),
                        TreeView(FolderStack(tree.path()), kRoot)};
  const std::optional<Instrumented> found = Instrument(whole);
  const Selector* selector = found ? SelectorFor(found->tool->name) : nullptr;
  if (selector == nullptr) return WholeCommand(question);

  // A program that is only perhaps a GoogleTest binary must be a build product with such cases.
  const bool certain = found->recognition == Recognition::kYes;
  v1::ChangedTests answer;
  std::set<std::vector<std::string>> commands;
  for (const SelectedCase& test : ChangedCasesFor(*selector, files, before, on_fix)) {
    const auto argv = RewriteToolCommand(whole, [&](Launch& launch) {
      return (certain || !IsCommitted(launch, on_fix)) && selector->narrow(test, launch);
    });
    if (!argv || !commands.insert(*argv).second) continue;
    v1::ChangedTest& changed = *answer.add_tests();
    changed.set_path(test.path);
    changed.set_name(DisplayName(test.name));
    changed.mutable_argv()->Assign(argv->begin(), argv->end());
  }
  return certain || !answer.tests().empty() ? answer : WholeCommand(question);
}

}  // namespace faultline::runner
