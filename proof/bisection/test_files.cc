#include "proof/bisection/test_files.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "common/text.h"
#include "proof/fix_files.h"
#include "proof/task_building.h"

namespace faultline::proof::bisection {
namespace {

// Returns true if the command-line argument `word` selects a test in the file `module`, as
// "test_cart.py::test_total" does, and that test is not one of the failing cases.
bool SelectsAnotherCase(std::string_view word, const std::string& module,
                        const std::vector<const v1::Failure*>& failures) {
  const std::string file_name = std::filesystem::path(module).filename();
  const std::size_t start = word.find(file_name);
  if (start == std::string_view::npos || word.ends_with(file_name) || word.starts_with('-') ||
      Contains(word.substr(0, start), " ")) {
    return false;
  }
  return std::ranges::none_of(failures, [&](const v1::Failure* failure) {
    return Contains(failure->case_id(), word.substr(start));
  });
}

}  // namespace

TestFiles::TestFiles(const v1::JobSpec& spec, v1::Fix fix)
    : spec_(spec), fix_(std::move(fix)), wanted_(spec.bisection().fix()) {
  paths_.assign(fix_.test_files().begin(), fix_.test_files().end());
  paths_.insert(paths_.end(), fix_.inline_test_files().begin(), fix_.inline_test_files().end());
  for (const v1::PutFile& draft : spec.bisection().fix().drafts()) paths_.push_back(draft.path());
}

std::optional<bool> TestFiles::AddFilesOf(Planner& planner,
                                          const std::vector<const v1::Failure*>& failures) {
  std::set<std::string> files;
  for (const v1::Failure* failure : failures) {
    const std::string& path = failure->file();
    const bool in_tree = !path.empty() && !path.starts_with('/') && !path.starts_with("..");
    if (in_tree && !IsCopied(path) && std::ranges::count(fix_.source_files(), path) == 0) {
      files.insert(path);
    }
  }
  if (files.empty()) return false;

  const v1::KeptFiles* kept = KeepFiles(planner, fix_, {files.begin(), files.end()});
  if (kept == nullptr) return std::nullopt;
  for (const v1::PutFile& file : kept->files()) {
    *wanted_.add_drafts() = file;
    paths_.push_back(file.path());
  }
  return !kept->files().empty();
}

v1::RunTask TestFiles::RunAt(const std::string& commit) const {
  return RunOn(WithTests(commit, fix_, wanted_), spec_, fix_.project());
}

std::optional<v1::RunTask> TestFiles::IsolatedRunAt(
    const std::string& commit, const std::vector<const v1::Failure*>& failures) const {
  std::map<std::string, std::set<std::string>> modules;
  for (const v1::Failure* failure : failures) {
    if (failure->name().empty() || !IsCopied(failure->file())) continue;
    modules[failure->file()].insert(failure->name());
  }
  if (modules.empty()) return std::nullopt;

  v1::RunTask task = RunAt(commit);
  auto& argv = *task.mutable_command()->mutable_argv();
  for (const auto& [path, tests] : modules) {
    v1::IsolateTest& isolate = *task.mutable_tree()->add_edits()->mutable_isolate_test();
    isolate.set_path(path);
    isolate.mutable_tests()->Assign(tests.begin(), tests.end());
    // A tool may run nothing if an argument names a test that was removed.
    const auto is_cut_out = [&](const std::string& word) {
      return SelectsAnotherCase(word, isolate.path(), failures);
    };
    argv.erase(std::remove_if(argv.begin(), argv.end(), is_cut_out), argv.end());
  }
  return task;
}

bool TestFiles::IsCopied(const std::string& path) const {
  return std::ranges::count(paths_, path) > 0;
}

}  // namespace faultline::proof::bisection
