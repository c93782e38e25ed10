#include "proof/bisection/test_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "common/text.h"
#include "proof/subject.h"

namespace faultline::proof::bisection {
namespace {

using Path = std::filesystem::path;

struct NamedTest {
  std::string path;
  // "Class::test" in Python, and "suite > title" in JavaScript.
  std::string name;
};

bool IsNamedLikeATest(const Path& path) {
  const std::string stem = path.stem();
  return path.has_extension() && (stem.starts_with("test_") || stem.ends_with("_test") ||
                                  stem.ends_with(".test") || stem.ends_with(".spec"));
}

// Tools give paths relative to a folder of their own choosing, or in full.
bool MayBeOneFile(std::string_view one, std::string_view other) {
  if (one.size() < other.size()) std::swap(one, other);
  return one == other || (one.ends_with(other) && one[one.size() - other.size() - 1] == '/');
}

// What follows the file in a pytest id or selector. Empty if nothing does.
std::string_view AfterFile(std::string_view id) {
  const std::size_t separator = id.find(".py::");
  return separator == std::string_view::npos ? "" : id.substr(separator + 5);
}

// pytest writes "dir/module.py::Class::test[parameters]", and unittest "package.module.Class.test".
std::optional<NamedTest> LocatePython(std::string_view id, const std::vector<std::string>& paths) {
  const std::string_view name = AfterFile(id);
  const std::vector<std::string_view> dotted = Split(id.substr(0, id.find_first_of(" [(")), '.');
  for (const std::string& path : paths) {
    if (!path.ends_with(".py")) continue;
    if (!name.empty()) {
      if (!MayBeOneFile(path, id.substr(0, id.find("::")))) continue;
      return NamedTest{path, std::string(name.substr(0, name.find('[')))};
    }
    const auto module = std::find(dotted.begin(), dotted.end() - 1, Path(path).stem().string());
    if (module == dotted.end() - 1) continue;
    return NamedTest{path, fmt::format("{}", fmt::join(module + 1, dotted.end(), "::"))};
  }
  return std::nullopt;
}

// The tools on Node write "dir/file.js > suite > title".
std::optional<NamedTest> Locate(std::string_view id, const std::vector<std::string>& paths) {
  constexpr std::string_view kSeparator = " > ";
  const std::size_t end = id.find(kSeparator);
  for (const std::string& path : paths) {
    if (end == std::string_view::npos || !MayBeOneFile(path, id.substr(0, end))) continue;
    return NamedTest{path, std::string(id.substr(end + kSeparator.size()))};
  }
  return LocatePython(id, paths);
}

// pytest runs nothing if it is asked for a test that has been cut out.
void DropOtherSelectors(const std::vector<std::string>& cases, v1::TestCommand& command) {
  auto& argv = *command.mutable_argv();
  const auto selects_others = [&](const std::string& word) {
    const std::string_view selected = AfterFile(word);
    return !selected.empty() && std::ranges::none_of(cases, [&](const std::string& id) {
      return AfterFile(id).starts_with(selected);
    });
  };
  argv.erase(std::remove_if(argv.begin(), argv.end(), selects_others), argv.end());
}

}  // namespace

TestFiles::TestFiles(const v1::JobSpec& spec, v1::Fix fix) : spec_(spec), fix_(std::move(fix)) {
  paths_.assign(fix_.test_files().begin(), fix_.test_files().end());
  paths_.insert(paths_.end(), fix_.inline_test_files().begin(), fix_.inline_test_files().end());
  for (const v1::PutFile& draft : spec.bisection().fix().drafts()) paths_.push_back(draft.path());

  // A test that was committed ahead of its fix is not among the fix's changes.
  const v1::RunTask run = RunOn({}, spec, fix_.project());
  for (const std::string& word : run.command().argv()) {
    const Path named = word.substr(0, word.find("::"));
    const std::string path = (run.command().directory() / named).lexically_normal();
    const bool in_tree = named.is_relative() && !path.starts_with("..") && !word.starts_with('-');
    const bool known =
        std::ranges::count(paths_, path) + std::ranges::count(fix_.source_files(), path) > 0;
    if (in_tree && !known && IsNamedLikeATest(named)) {
      fix_.add_test_files(path);
      paths_.push_back(path);
    }
  }
}

v1::RunTask TestFiles::RunAt(const std::string& commit) const {
  return RunOn(WithTests(commit, fix_, spec_.bisection().fix()), spec_, fix_.project());
}

std::optional<v1::RunTask> TestFiles::CutDownRunAt(const std::string& commit,
                                                   const std::vector<std::string>& cases) const {
  std::map<std::string, std::set<std::string>> modules;
  for (const std::string& id : cases) {
    if (const auto test = Locate(id, paths_)) modules[test->path].insert(test->name);
  }
  if (modules.empty()) return std::nullopt;

  v1::RunTask task = RunAt(commit);
  for (const auto& [path, tests] : modules) {
    v1::IsolateTest& isolate = *task.mutable_tree()->add_edits()->mutable_isolate_test();
    isolate.set_path(path);
    isolate.mutable_tests()->Assign(tests.begin(), tests.end());
  }
  DropOtherSelectors(cases, *task.mutable_command());
  return task;
}

bool TestFiles::Hold(std::string_view location) const {
  const std::string_view file = location.substr(0, location.find(':'));
  return IsNamedLikeATest(file) || std::ranges::any_of(paths_, [file](const std::string& path) {
           return MayBeOneFile(path, file);
         });
}

}  // namespace faultline::proof::bisection
