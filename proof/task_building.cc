#include "proof/task_building.h"

#include <algorithm>
#include <utility>

namespace faultline::proof {
namespace {

void RecordCommitAndWarnings(const v1::Commit& commit,
                             const google::protobuf::RepeatedPtrField<std::string>& warnings,
                             v1::Job& findings) {
  if (!findings.has_commit()) *findings.mutable_commit() = commit;
  for (const std::string& warning : warnings) {
    if (std::ranges::count(findings.warnings(), warning) == 0) findings.add_warnings(warning);
  }
}

void AddDrafts(const v1::FixSpec& spec, v1::TreeSpec& tree) {
  for (const v1::PutFile& draft : spec.drafts()) {
    v1::PutFile& put = *tree.add_edits()->mutable_put_file();
    put = draft;
    // If the file holds both source and tests, take only its tests.
    put.set_tests_only(true);
  }
}

}  // namespace

const v1::Fix* ResolveFix(Planner& planner, const v1::FixSpec& spec) {
  v1::InspectTask task;
  v1::DescribeFix& question = *task.mutable_describe_fix();
  question.set_revision(spec.revision());
  question.set_before(spec.before());
  *question.mutable_test_files() = spec.test_files();
  if (planner.spec().has_project()) *question.mutable_project() = planner.spec().project();

  const v1::InspectResult* answer = planner.Inspect("resolve/fix", std::move(task));
  if (answer == nullptr) return nullptr;
  RecordCommitAndWarnings(answer->fix().commit(), answer->fix().warnings(), planner.findings());
  return &answer->fix();
}

const v1::Revision* ResolveRevision(Planner& planner, std::string_view revision) {
  v1::InspectTask task;
  v1::DescribeRevision& question = *task.mutable_describe_revision();
  question.set_revision(std::string(revision));
  if (planner.spec().has_project()) *question.mutable_project() = planner.spec().project();

  const v1::InspectResult* answer = planner.Inspect("resolve/revision", std::move(task));
  if (answer == nullptr) return nullptr;
  RecordCommitAndWarnings(answer->revision().commit(), answer->revision().warnings(),
                          planner.findings());
  return &answer->revision();
}

Decision RequireCommand(const v1::JobSpec& spec, const v1::Project& project) {
  if (!spec.command().argv().empty() || !project.test_command().empty()) return std::nullopt;
  return Conclusion::Refusal(
      "There is no test command. Give one after --, or run `faultline init` to put a default one "
      "in faultline.toml.");
}

v1::FailsBy FailsByOf(const v1::JobSpec& spec, const v1::Project& project) {
  const v1::FailsBy own = spec.command().fails_by();
  return own == v1::FAILS_BY_UNSPECIFIED ? project.fails_by() : own;
}

v1::RunTask RunOn(v1::TreeSpec tree, const v1::JobSpec& spec, const v1::Project& project) {
  v1::RunTask task;
  *task.mutable_tree() = std::move(tree);
  *task.mutable_project() = project;
  v1::TestCommand& command = *task.mutable_command();
  command = spec.command();
  command.set_fails_by(FailsByOf(spec, project));
  if (command.argv().empty()) {
    // The project's command is written for the repository's root.
    *command.mutable_argv() = project.test_command();
    command.clear_directory();
    if (command.junit_path().empty()) command.set_junit_path(project.junit_path());
  }
  return task;
}

v1::TreeSpec WithDrafts(std::string_view commit, const v1::FixSpec& spec) {
  v1::TreeSpec tree;
  tree.set_commit(std::string(commit));
  AddDrafts(spec, tree);
  return tree;
}

v1::TreeSpec WithTests(std::string_view commit, const v1::Fix& fix, const v1::FixSpec& spec) {
  v1::TreeSpec tree;
  tree.set_commit(std::string(commit));
  if (commit != fix.commit().id()) {
    v1::CarryTests& carry = *tree.add_edits()->mutable_carry_tests();
    carry.set_from_commit(fix.commit().id());
    *carry.mutable_files() = fix.test_files();
    *carry.mutable_inline_test_files() = fix.inline_test_files();
  }
  AddDrafts(spec, tree);
  return tree;
}

}  // namespace faultline::proof
