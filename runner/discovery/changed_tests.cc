#include "runner/discovery/changed_tests.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "absl/strings/str_join.h"
#include "common/files.h"
#include "common/messages.h"
#include "common/one_of.h"
#include "common/text.h"
#include "runner/discovery/rewrite.h"
#include "runner/ecosystems/files.h"
#include "runner/ecosystems/languages.h"
#include "runner/ecosystems/toolsets.h"
#include "runner/syntax/changed_cases.h"
#include "runner/tools/selection.h"

namespace faultline::runner {
namespace {

// Commands are analysed as if the tree were at this path. Any absolute path would work.
constexpr std::string_view kRoot = "/tree";

// Copies into `folder` the manifests, such as package.json, from every ancestor folder of the test
// files. They are needed to narrow the test command to one case.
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
  std::vector<std::string_view> names;
  for (const Toolset* toolset : Toolsets()) {
    names.insert(names.end(), toolset->narrowing.files.begin(), toolset->narrowing.files.end());
  }
  for (const fs::path& path : above) {
    for (const std::string_view name : names) {
      const std::optional<std::string> content = read(path / name);
      if (!content) continue;
      RETURN_IF_ERROR(MakeFolders((folder / path / name).parent_path()));
      RETURN_IF_ERROR(WriteFile(folder / path / name, *content));
    }
  }
  return absl::OkStatus();
}

// Returns the changed cases in the languages of one ecosystem, such as Python's. A case that only
// moved out of a deleted file, as in a rename, counts as unchanged.
std::vector<SelectedCase> ChangedCasesFor(const Ecosystem& ecosystem,
                                          const std::set<std::string>& test_files,
                                          const FileReader& before, const FileReader& on_fix) {
  std::map<std::string, std::string> present;
  std::vector<std::string> deleted;
  for (const std::string& path : test_files) {
    if (EcosystemOf(path) != &ecosystem) continue;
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

// Returns whether the file is sample data for tests, even if it is named like a test.
bool IsTestData(const std::string& path) {
  return std::ranges::any_of(Split(path, '/'), [](std::string_view name) {
    return IsOneOf(name, {"testdata", "fixtures", "__fixtures__"});
  });
}

// Returns the new or changed files that are named as tests, in languages whose cases are not
// parsed.
std::vector<std::string> UnparsedTestFiles(const std::set<std::string>& test_files,
                                           const FileReader& before, const FileReader& on_fix) {
  std::set<std::string> earlier_contents;
  for (const std::string& path : test_files) {
    if (IsNamedAsTest(path)) earlier_contents.insert(before(path).value_or(""));
  }
  std::vector<std::string> unparsed;
  for (const std::string& path : test_files) {
    const Language* language = LanguageOf(path);
    if (language != nullptr && language->test_cases != nullptr) continue;
    if (!IsNamedAsTest(path) || !IsCode(path)) continue;
    const std::optional<std::string> content = on_fix(path);
    if (content && !earlier_contents.contains(*content)) unparsed.push_back(path);
  }
  return unparsed;
}

bool IsProgramInTree(const Launch& launch, const FileReader& read) {
  const fs::path program = (launch.tree.directory_inside() / launch.command[0]).lexically_normal();
  return read(program.lexically_relative(launch.tree.root_inside())).has_value();
}

std::string DisplayName(const CaseName& name) {
  return ReplaceRuntimeNameParts(absl::StrJoin(name, "::"), "*");
}

v1::ChangedTests WholeCommand(const v1::ListChangedTests& question) {
  v1::ChangedTests answer;
  *answer.add_tests()->mutable_argv() = question.test_command();
  return answer;
}

// Each element is the path and the name of a case.
using CaseSet = std::set<std::pair<std::string, std::string>>;

// Implements FindChangedTests, and adds to `narrowed` each case that one of the commands runs.
absl::StatusOr<v1::ChangedTests> NarrowChangedTests(const v1::ListChangedTests& question,
                                                    const FileReader& before,
                                                    const FileReader& on_fix, CaseSet& narrowed) {
  if (question.test_command().empty()) return BadInput("the project has no test command");
  const std::set<std::string> files(question.test_files().begin(), question.test_files().end());
  std::error_code ignored;
  ASSIGN_OR_RETURN(const TempFolder tree, TempFolder::Create(fs::temp_directory_path(ignored)));
  RETURN_IF_ERROR(CopyManifests(files, on_fix, tree.path()));

  const Launch whole = {CommandLine(ToVector(question.test_command())),
                        TreeView(FolderStack(tree.path()), kRoot)};
  const std::optional<FoundTool> found = FindTool(whole);
  if (!found) return WholeCommand(question);

  // FindTool may be unsure that the program is a test tool, since an unknown program might be a
  // compiled test binary. Such a command is narrowed only if the program is build output (not a
  // file of the tree), and only if at least one changed case can be selected in it.
  const bool is_test_tool = found->match == Selector::Match::kYes;
  v1::ChangedTests answer;
  std::set<std::vector<std::string>> commands;
  for (const SelectedCase& test : ChangedCasesFor(*found->ecosystem, files, before, on_fix)) {
    const auto argv = RewriteToolCommand(whole, [&](Launch& launch) {
      return (is_test_tool || !IsProgramInTree(launch, on_fix)) &&
             found->selector->narrow(test, launch);
    });
    if (!argv) continue;
    narrowed.emplace(test.path, DisplayName(test.names));
    if (!commands.insert(*argv).second) continue;
    v1::ChangedTest& changed = *answer.add_tests();
    changed.set_path(test.path);
    changed.set_name(DisplayName(test.names));
    changed.mutable_argv()->Assign(argv->begin(), argv->end());
  }
  return is_test_tool || !answer.tests().empty() ? answer : WholeCommand(question);
}

}  // namespace

absl::StatusOr<v1::ChangedTests> FindChangedTests(const v1::ListChangedTests& question,
                                                  const FileReader& before,
                                                  const FileReader& on_fix) {
  CaseSet narrowed;
  return NarrowChangedTests(question, before, on_fix, narrowed);
}

absl::StatusOr<v1::ChangedTests> FindAllChangedTests(const v1::ListChangedTests& question,
                                                     const FileReader& before,
                                                     const FileReader& on_fix) {
  CaseSet narrowed;
  ASSIGN_OR_RETURN(v1::ChangedTests answer, NarrowChangedTests(question, before, on_fix, narrowed));
  // The entry for a command that could not be narrowed has no path.
  const bool whole = !answer.tests().empty() && answer.tests(0).path().empty();
  const std::set<std::string> files(question.test_files().begin(), question.test_files().end());
  CaseSet left_out;
  for (const std::string& path : UnparsedTestFiles(files, before, on_fix)) {
    left_out.emplace(path, "");
  }
  std::set<const Ecosystem*> ecosystems;
  for (const std::string& path : files) ecosystems.insert(EcosystemOf(path));
  ecosystems.erase(nullptr);
  for (const Ecosystem* ecosystem : ecosystems) {
    for (const SelectedCase& test : ChangedCasesFor(*ecosystem, files, before, on_fix)) {
      left_out.emplace(test.path, whole ? "" : DisplayName(test.names));
    }
  }
  for (const auto& [path, name] : left_out) {
    if (narrowed.contains({path, name}) || IsTestData(path) || IsLoadedByTestTools(path)) continue;
    v1::ChangedTest& test = *answer.add_tests();
    test.set_path(path);
    test.set_name(name);
  }
  return answer;
}

}  // namespace faultline::runner
