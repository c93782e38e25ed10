#include "tests/sim/generators/model_repository.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "common/ids.h"
#include "tests/proof/support/history.h"

namespace faultline::sim {
namespace {

using testing::History;
using testing::Parse;

// A commit's id is one digit, repeated. The mainline is 1 to 6, and 4 merges a and b, which branch
// off at 2.
const std::map<char, std::string> kParents = {{'2', "1"}, {'3', "2"}, {'4', "3b"},
                                              {'5', "4"}, {'6', "5"}, {'a', "2"},
                                              {'b', "a"}, {'f', "6"}, {'e', "f"}};
constexpr std::string_view kBuggyCommits = "b456";
constexpr uint32_t kMaxCommitsListed = 12;

const std::string kTestFile = "tests/test_pricing.py";
const std::string kTestContent = "def test_boundary(): assert fee(100) == 0";

std::string IdOf(char digit) {
  return std::string(40, digit);
}

const v1::Project& ModelProject() {
  static const auto project = Parse<v1::Project>(R"(
    test_command: "pytest"
    limits { timeout { seconds: 60 } }
    switches { name: "slow" script: "true" })");
  return project;
}

// The parts of each answer that do not depend on its question.
const v1::InspectResult& FixedPartOf(v1::InspectTask::QuestionCase question) {
  using Task = v1::InspectTask;
  static const std::map<Task::QuestionCase, v1::InspectResult> answers = [] {
    const std::string test = "path: 'tests/test_pricing.py' name: 'test_boundary' argv: 'pytest'";
    const std::map<Task::QuestionCase, std::string> texts = {
        {Task::kDescribeFix,
         "fix { test_files: 'tests/test_pricing.py' source_files: 'pricing.py' "
         "added_names: 'FREE_FROM' other_files: 'README.md' }"},
        {Task::kTryUndo, "undo { changed_files: 'pricing.py' }"},
        {Task::kListMutants,
         "mutants { candidates: 1 chosen { path: 'pricing.py' line: 2 column: 5 "
         "mutator: 'boundary' original_line: 'a >= b' mutated_line: 'a > b' "
         "splice { path: 'pricing.py' offset: 9 old_text: '>=' new_text: '>' } } }"},
        {Task::kListChangedTests, "changed_tests { tests { " + test + " } }"},
        {Task::kDescribeChange,
         "change { modified_files: 'pricing.py' new_tests { " + test + " } }"},
        {Task::kListFixes, "fixes { examined: 9 }"},
    };
    std::map<Task::QuestionCase, v1::InspectResult> parsed;
    for (const auto& [kind, text] : texts) parsed[kind] = Parse<v1::InspectResult>(text);
    return parsed;
  }();
  const auto found = answers.find(question);
  return found == answers.end() ? v1::InspectResult::default_instance() : found->second;
}

bool HasTheBug(const v1::RunTask& task) {
  const std::string& commit = task.tree().commit();
  const auto breaks = [](const v1::Edit& edit) {
    return edit.has_undo_fix() || edit.has_splice() || edit.has_poison();
  };
  return (!commit.empty() && kBuggyCommits.find(commit.front()) != std::string_view::npos) ||
         task.has_fault_switch() || std::ranges::any_of(task.tree().edits(), breaks);
}

void AddUpload(const std::string& path, v1::PutFile& file, v1::TaskResult& result) {
  file.set_path(path);
  file.set_digest(Sha256(kTestContent));
  if (result.uploads().empty()) result.add_uploads(kTestContent);
}

v1::TaskResult AnyOutcome(Rng& rng) {
  static constexpr std::array kLetters = {'g', 'b', 'o', 'a', 'G'};
  if (rng.Percent(75)) return History::Outcome(rng.OneOf(kLetters));
  return testing::DidNotRun(static_cast<v1::Cause>(rng.Between(1, v1::Cause_MAX)));
}

}  // namespace

v1::TaskResult ModelRepository::Answer(const v1::Task& task) const {
  if (task.has_run()) {
    const auto known = runs_.find(task.run().tree().SerializeAsString());
    if (known != runs_.end()) return known->second;
    return History::Outcome(HasTheBug(task.run()) ? 'b' : 'g');
  }

  v1::TaskResult result;
  if (task.has_draft()) {
    v1::Draft& draft = *result.mutable_draft();
    draft.set_name("test_boundary");
    draft.add_argv("pytest");
    draft.set_model("model");
    AddUpload(kTestFile, *draft.add_files(), result);
  } else if (task.inspect().has_keep_files()) {
    v1::KeptFiles& kept = *result.mutable_inspect()->mutable_kept_files();
    for (const std::string& path : task.inspect().keep_files().paths()) {
      AddUpload(path, *kept.add_files(), result);
    }
  } else {
    *result.mutable_inspect() = Inspect(task.inspect());
  }
  return result;
}

void ModelRepository::Remember(const v1::Task& task, const v1::TaskResult& result) {
  for (const v1::Commit& commit : result.inspect().history().commits()) {
    commits_[commit.id()] = commit;
  }
  if (task.has_run()) runs_[task.run().tree().SerializeAsString()] = result;
}

v1::Commit ModelRepository::CommitOf(const std::string& id) const {
  if (const auto known = commits_.find(id); known != commits_.end()) return known->second;
  v1::Commit commit;
  commit.set_id(id);
  commit.set_subject("Change the fee");
  commit.set_author("Ada");
  commit.mutable_time()->set_seconds(1'700'000'000);
  if (const auto parents = kParents.find(id[0]); parents != kParents.end()) {
    for (const char parent : parents->second) commit.add_parents(IdOf(parent));
  }
  return commit;
}

v1::InspectResult ModelRepository::Inspect(const v1::InspectTask& question) const {
  v1::InspectResult answer = FixedPartOf(question.question_case());
  if (question.has_describe_fix()) {
    *answer.mutable_fix()->mutable_commit() = CommitOf(kModelFix);
    *answer.mutable_fix()->mutable_before() = CommitOf(IdOf('6'));
    *answer.mutable_fix()->mutable_project() = ModelProject();
  } else if (question.has_describe_revision()) {
    *answer.mutable_revision()->mutable_commit() = CommitOf(kModelFix);
    *answer.mutable_revision()->mutable_project() = ModelProject();
  } else if (question.has_list_history()) {
    *answer.mutable_history() = List(question.list_history());
  } else if (question.has_list_fixes()) {
    *answer.mutable_fixes()->add_commits() = CommitOf(kModelFix);
    *answer.mutable_fixes()->mutable_project() = ModelProject();
  } else if (question.has_describe_change()) {
    const v1::DescribeChange& asked = question.describe_change();
    v1::Change& change = *answer.mutable_change();
    *change.mutable_base() = CommitOf(kModelFix);
    *change.mutable_head() = CommitOf(asked.head().empty() ? kModelFix : kModelHead);
    *change.mutable_project() = ModelProject();
    for (int i = 0; i < asked.tests_size(); ++i) change.add_impacts()->set_relevant(true);
    if (!asked.list_new_tests()) change.clear_new_tests();
  }
  return answer;
}

v1::History ModelRepository::List(const v1::ListHistory& question) const {
  v1::History page;
  std::string id = question.from_commit();
  // Cap the list regardless of the question's limit, because remembered commits may form a cycle.
  for (uint32_t listed = 0; listed < std::min(question.limit(), kMaxCommitsListed); ++listed) {
    const v1::Commit& commit = *page.add_commits() = CommitOf(id);
    // A mainline commit's ancestors are the commits with lower digits.
    const bool reached = !question.until().empty() && id <= question.until();
    if (reached || commit.parents().empty()) {
      page.set_end(reached ? v1::History::END_UNTIL : v1::History::END_ROOT);
      return page;
    }
    id = commit.parents(0);
  }
  page.set_end(v1::History::END_SHALLOW);
  return page;
}

void Distort(v1::TaskResult& result, const MutationOptions& options, Rng& rng) {
  if (rng.Percent(5)) {
    rng.Percent(50) ? result.set_fault("the sandbox broke") : result.set_refusal("no such commit");
  } else if (result.has_run() && rng.Percent(50)) {
    result = AnyOutcome(rng);
  } else {
    Mutate(result, options, rng);
  }
}

}  // namespace faultline::sim
