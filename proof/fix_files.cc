#include "proof/fix_files.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "absl/strings/ascii.h"
#include "common/limits.h"
#include "proof/failures.h"

namespace faultline::proof {
namespace {

using PathList = google::protobuf::RepeatedPtrField<std::string>;

// Returns `paths` without those that the task watched and that are in none of the lists in `uses`.
Paths UnlessKnownUnused(Paths paths, const v1::RunTask& task, const v1::RunResult& run,
                        std::initializer_list<const PathList*> uses) {
  if (!run.observation().complete()) return paths;
  std::set<std::string_view> unused(task.watched_paths().begin(), task.watched_paths().end());
  for (const PathList* used : uses) {
    for (const std::string& path : *used) unused.erase(path);
  }
  std::erase_if(paths, [&](const std::string& path) { return unused.contains(path); });
  return paths;
}

// Returns true if the test case's id is the path, a separator and more text, as in
// "cart.py::test_total". Many tools name a file's cases that way.
bool IsCaseOf(std::string_view id, std::string_view path) {
  if (id.starts_with("./")) id.remove_prefix(2);
  if (!id.starts_with(path) || id.size() == path.size()) return false;
  const char next = id[path.size()];
  return !absl::ascii_isalnum(next) && next != '_' && next != '-' && next != '.' && next != '/';
}

// Returns true if the file is the command's program, or the script that is passed to its
// interpreter.
bool IsScriptOf(const v1::TestCommand& command, const std::string& path) {
  const auto& argv = command.argv();
  return std::any_of(argv.begin(), argv.begin() + std::min(argv.size(), 2), [&](const auto& word) {
    return (std::filesystem::path(command.directory()) / word).lexically_normal() == path;
  });
}

}  // namespace

void WatchPaths(const Paths& paths, v1::RunTask& task) {
  for (const std::string& path : paths) {
    if (task.watched_paths_size() < kMaxWatchedPaths) task.add_watched_paths(path);
  }
}

Paths MayHaveRead(const Paths& paths, const v1::RunTask& task, const v1::RunResult& run) {
  return UnlessKnownUnused(paths, task, run, {&run.observation().read()});
}

Paths MayHaveSought(const Paths& paths, const v1::RunTask& task, const v1::RunResult& run) {
  const v1::Observation& seen = run.observation();
  return UnlessKnownUnused(paths, task, run, {&seen.sought(), &seen.listed()});
}

Paths SourceRunAsTests(const v1::Fix& fix, const v1::TestCommand& command,
                       const v1::RunResult& green) {
  Paths tests;
  for (const std::string& path : fix.source_files()) {
    if (std::ranges::count(fix.inline_test_files(), path) > 0) continue;
    const std::string relative = std::filesystem::path(path).lexically_proximate(
        command.directory().empty() ? "." : command.directory());
    const bool has_cases = std::ranges::any_of(green.passed_cases(), [&](const std::string& id) {
      return IsCaseOf(id, path) || IsCaseOf(id, relative);
    });
    // If the script is the only source that the fix changes, it is the program under test.
    const bool is_script =
        HasNoCases(green) && fix.source_files_size() > 1 && IsScriptOf(command, path);
    if (has_cases || is_script) tests.push_back(path);
  }
  return tests;
}

v1::Fix WithTestFiles(v1::Fix fix, const Paths& paths) {
  const auto moves = [&](const std::string& path) { return std::ranges::count(paths, path) > 0; };
  for (PathList* list :
       {fix.mutable_source_files(), fix.mutable_other_files(), fix.mutable_added_files()}) {
    list->erase(std::remove_if(list->begin(), list->end(), moves), list->end());
  }
  fix.mutable_test_files()->Add(paths.begin(), paths.end());
  return fix;
}

v1::RunTask WithOldFiles(v1::RunTask task, const v1::Fix& fix, const Paths& paths) {
  v1::CarryTests& carry = *task.mutable_tree()->add_edits()->mutable_carry_tests();
  carry.set_from_commit(fix.before().id());
  carry.mutable_files()->Assign(paths.begin(), paths.end());
  return task;
}

const v1::KeptFiles* KeepFiles(Planner& planner, const v1::Fix& fix, const Paths& paths) {
  v1::InspectTask task;
  v1::KeepFiles& question = *task.mutable_keep_files();
  question.mutable_tree()->set_commit(fix.commit().id());
  question.mutable_paths()->Assign(paths.begin(), paths.end());
  const v1::InspectResult* answer = planner.Inspect("keep/files", std::move(task));
  return answer == nullptr ? nullptr : &answer->kept_files();
}

}  // namespace faultline::proof
