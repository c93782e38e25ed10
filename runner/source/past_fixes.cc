// Answers ListFixes: finds the commits in a branch's history that fixed a bug and changed tests.
#include <re2/re2.h>

#include "common/clock.h"
#include "common/messages.h"
#include "common/text.h"
#include "runner/ecosystems/files.h"
#include "runner/ecosystems/languages.h"
#include "runner/source/contents.h"
#include "runner/source/file_roles.h"
#include "runner/source/questions.h"

namespace faultline::runner {
namespace {

// An answer of this many commits still fits in one gRPC message.
constexpr uint32_t kMaxFixes = 5000;

// Commit dates are sometimes wrong, so the walk ends only after this many consecutive commits
// from before the requested date.
constexpr int kOldCommitsToStop = 20;

bool MentionsFix(const std::string& message) {
  static const RE2 kWords(
      R"((?i)(^|[^a-z])((hot|bug)?fix(e[sd]|ing)?|bugs?|regress(ions?|ed)|crash(e[sd]|ing)?)"
      R"(|repair(s|ed)?|broken|incorrect(ly)?|wrong(ly)?|(close|resolve)[sd]?:? +(\S*#|http)\S+)"
      R"(|issue ?#?\d+)([^a-z]|$))",
      RE2::Latin1);
  return RE2::PartialMatch(message, kWords);
}

// For a merge, also checks the merged commit's message, since the merge's own often names only a
// branch.
absl::StatusOr<bool> MentionsFix(const git::Repository& repository, const git::Commit& commit) {
  if (MentionsFix(commit.message)) return true;
  if (commit.parents.size() < 2 || !repository.Has(commit.parents[1])) return false;
  ASSIGN_OR_RETURN(const git::Commit merged, repository.ReadCommit(commit.parents[1]));
  return MentionsFix(merged.message);
}

// Classifies the changes of successive commits. It updates one list of files incrementally, since
// listing a large tree is slow.
class CommitReader {
 public:
  CommitReader(const git::Repository& repository, const v1::Project& project)
      : repository_(repository), roles_(repository, files_, ToVector(project.test_patterns())) {}

  absl::StatusOr<bool> ChangesSourceAndTests(const git::Commit& parent, const git::Commit& commit) {
    RETURN_IF_ERROR(MoveTo(commit.tree));
    ASSIGN_OR_RETURN(const auto changes, git::Compare(repository_, parent.tree, commit.tree));
    bool source = false;
    bool tests = false;
    for (const auto& [path, change] : changes) {
      if (!change.after) continue;
      ASSIGN_OR_RETURN(const FileRole role, roles_.Of(path));
      InlineChange changed = {.tests = role == FileRole::kTest && !IsTestToolSetting(path),
                              .source = role == FileRole::kSource};
      if (changed.source && MayHoldInlineTests(path)) {
        ASSIGN_OR_RETURN(const std::string before, ContentOf(repository_, change.before));
        ASSIGN_OR_RETURN(const std::string after, ContentOf(repository_, change.after));
        changed = CompareInlineTests(path, before, after);
      }
      source = source || changed.source;
      tests = tests || changed.tests;
    }
    return source && tests;
  }

 private:
  absl::Status MoveTo(const git::Id& tree) {
    ASSIGN_OR_RETURN(const auto changes, git::Compare(repository_, tree_, tree));
    for (const auto& [path, change] : changes) {
      files_.erase(path);
      if (change.after) files_.emplace(path, *change.after);
    }
    tree_ = tree;
    return absl::OkStatus();
  }

  const git::Repository& repository_;
  git::Id tree_ = git::kEmptyTree;
  git::Entries files_;
  const FileRoles roles_;
};

}  // namespace

absl::StatusOr<v1::Fixes> Answer(SourceRepository& source, const v1::ListFixes& question) {
  const git::Repository& repository = source.git();
  ASSIGN_OR_RETURN(git::Commit commit, ResolveOrDefault(source, question.on()));
  v1::Fixes fixes;
  ASSIGN_OR_RETURN(*fixes.mutable_project(),
                   question.has_project() ? question.project() : ReadProject(source));
  const uint32_t limit = question.limit() == 0 ? kMaxFixes : std::min(question.limit(), kMaxFixes);
  CommitReader reader(repository, fixes.project());

  for (int old_in_a_row = 0; old_in_a_row < kOldCommitsToStop && !commit.parents.empty();) {
    if (source.context().task.stop.stop_requested()) return absl::CancelledError("stopped");
    const bool is_old = commit.time < FromProto(question.since());
    old_in_a_row = is_old ? old_in_a_row + 1 : 0;
    if (repository.shallow() && !repository.Has(commit.parents.front())) {
      if (is_old) break;
      fixes.add_warnings(fmt::format(
          "This shallow clone ends at {}. `git fetch --unshallow` gets the commits before it.",
          ShortId(commit.id)));
      break;
    }
    ASSIGN_OR_RETURN(git::Commit parent, repository.ReadCommit(commit.parents.front()));
    ASSIGN_OR_RETURN(const bool mentions_fix, MentionsFix(repository, commit));
    if (!is_old && (mentions_fix || question.any_message())) {
      ASSIGN_OR_RETURN(const bool qualifies, reader.ChangesSourceAndTests(parent, commit));
      fixes.set_more(qualifies && std::cmp_equal(fixes.commits_size(), limit));
      if (fixes.more()) break;
      if (qualifies) *fixes.add_commits() = Summarize(commit);
    }
    if (!is_old) fixes.set_examined(fixes.examined() + 1);
    commit = std::move(parent);
  }
  return fixes;
}

}  // namespace faultline::runner
