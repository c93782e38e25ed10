// Resolving a proposed change, with all that a guard, a gate or a health check must know of it.
#include "common/limits.h"
#include "common/text.h"
#include "runner/git/merge.h"
#include "runner/settings/settings.h"
#include "runner/source/bearings.h"
#include "runner/source/gaps.h"
#include "runner/source/questions.h"
#include "runner/task_errors.h"

namespace faultline::runner {
namespace {

// Plans name their steps by them.
absl::Status RequireDistinctIds(const v1::DescribeChange& question) {
  std::set<std::string_view> ids;
  for (const v1::RememberedTest& test : question.tests()) {
    if (test.id().empty() || Contains(test.id(), "/") || !ids.insert(test.id()).second) {
      return BadInput("The memory is damaged: '{}' is not the id of exactly one test.", test.id());
    }
  }
  return absl::OkStatus();
}

// By their paths in the base.
absl::StatusOr<std::set<std::string>> FixedFiles(const v1::DescribeChange& question,
                                                 Whereabouts& whereabouts) {
  std::set<std::string> files;
  for (const v1::RememberedTest& test : question.tests()) {
    for (const std::string& path : test.source_files()) {
      ASSIGN_OR_RETURN(const auto today, whereabouts.Find(test.fix_commit(), path));
      files.insert(today.value_or(path));
    }
  }
  return files;
}

absl::Status AddNewTests(Source& source, const Proposal& proposal, v1::Change& change) {
  if (proposal.changes.contains(std::string(kSettingsFile))) {
    change.add_warnings(fmt::format(
        "The change edits {}. Its commands and switches count once it is merged; these runs had "
        "the base's.",
        kSettingsFile));
  }
  v1::ListChangedTests question;
  question.mutable_test_files()->Assign(proposal.tests.begin(), proposal.tests.end());
  for (const std::string& path : proposal.mixed) {
    if (!proposal.build.contains(path)) question.add_test_files(path);
  }
  if (question.test_files().empty()) return absl::OkStatus();
  if (change.project().test_command().empty()) {
    return Shareable(BadInput(
        "The base has no {} with a test command. `faultline init` writes one.", kSettingsFile));
  }
  *question.mutable_test_command() = change.project().test_command();
  question.set_before_commit(proposal.base.id);
  ASSIGN_OR_RETURN(*question.mutable_fix_commit(),
                   source.git().AddCommit(proposal.merged_tree, {proposal.base.id}, "Merge"));

  ASSIGN_OR_RETURN(const v1::ChangedTests changed, ListAllChangedTests(source, question));
  for (const v1::ChangedTest& test : changed.tests()) {
    v1::Change::NewTest& added = *change.add_new_tests();
    added.set_path(test.path());
    added.set_name(test.name());
    *added.mutable_argv() = test.argv();
  }
  return absl::OkStatus();
}

void AddFileLists(const Proposal& proposal, v1::Change& change) {
  change.mutable_build_files()->Assign(proposal.build.begin(), proposal.build.end());
  change.mutable_test_files()->Assign(proposal.tests.begin(), proposal.tests.end());
  change.mutable_test_files()->Add(proposal.settings.begin(), proposal.settings.end());
  change.mutable_inline_test_files()->Assign(proposal.mixed.begin(), proposal.mixed.end());
  if (std::ssize(proposal.changes) > kMaxWatchedPaths) return;
  for (const auto& [path, sides] : proposal.changes) {
    if (proposal.tests.contains(path) || proposal.settings.contains(path)) continue;
    const bool modified = sides.before && sides.after;
    *(modified ? change.add_modified_files() : change.add_added_or_deleted_files()) = path;
  }
}

// What is both a test's and the build's comes from the base, so no memory test sees the change.
void WarnOfUnseenBuildFiles(const Proposal& proposal, v1::Change& change) {
  std::vector<std::string> unseen;
  for (const std::string& path : proposal.build) {
    if (proposal.settings.contains(path) || proposal.tests.contains(path)) unseen.push_back(path);
  }
  if (unseen.empty()) return;
  change.add_warnings(
      fmt::format("Memory tests ran with the base's {}, so they say nothing of the change to that.",
                  SummarizeList(unseen)));
}

}  // namespace

absl::StatusOr<v1::Change> Answer(Source& source, const v1::DescribeChange& question) {
  RETURN_IF_ERROR(RequireDistinctIds(question));
  git::Repository& repository = source.git();
  Proposal proposal;
  ASSIGN_OR_RETURN(proposal.base, ResolveOrDefault(source, question.base()));
  ASSIGN_OR_RETURN(proposal.head,
                   question.head().empty() ? proposal.base : source.Resolve(question.head()));
  v1::Change change;
  *change.mutable_base() = Summarize(proposal.base);
  *change.mutable_head() = Summarize(proposal.head);
  ASSIGN_OR_RETURN(*change.mutable_project(), ReadProject(source, proposal.base.tree));
  // The change can be described even while the server cannot be asked for its default branch.
  const std::optional<git::Commit> tip = source.DefaultBranch().value_or(std::nullopt);
  change.set_base_is_default_tip(tip && tip->id == proposal.base.id);

  ASSIGN_OR_RETURN(const git::Merged merged, git::Merge(repository, proposal.base, proposal.head));
  change.mutable_conflicts()->Assign(merged.conflicts.begin(), merged.conflicts.end());
  if (!merged.conflicts.empty()) return change;
  proposal.merged_tree = merged.tree;
  ASSIGN_OR_RETURN(proposal.base_files, git::ListFiles(repository, proposal.base.tree));
  ASSIGN_OR_RETURN(proposal.merged_files, git::ListFiles(repository, merged.tree));
  ASSIGN_OR_RETURN(proposal.changes, git::Compare(repository, proposal.base.tree, merged.tree));
  RETURN_IF_ERROR(RequireAllBlobs(repository, proposal.merged_files));

  if (proposal.changes.empty() && !question.head().empty()) {
    change.add_warnings(
        "Merging the head changes nothing: the base has it all. Are the two the wrong way round?");
  }

  Whereabouts whereabouts(source, proposal.base_files);
  ASSIGN_OR_RETURN(const auto fixed_files, FixedFiles(question, whereabouts));
  RETURN_IF_ERROR(SortChanges(repository, change.project(), fixed_files, proposal));
  AddFileLists(proposal, change);
  RETURN_IF_ERROR(AddBearings(source, question, proposal, whereabouts, change));
  if (!question.tests().empty()) WarnOfUnseenBuildFiles(proposal, change);
  if (question.list_new_tests()) RETURN_IF_ERROR(AddNewTests(source, proposal, change));
  return change;
}

}  // namespace faultline::runner
