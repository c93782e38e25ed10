#include "runner/source/risk_scorer.h"

#include <algorithm>

#include "common/text.h"
#include "runner/source/contents.h"

namespace faultline::runner {
namespace {

std::string ParentOf(const std::string& path) {
  return fs::path(path).parent_path();
}

}  // namespace

RiskScorer::RiskScorer(git::Repository& repository, const MergedChange& merged_change,
                       RenameTracker& rename_tracker)
    : repository_(repository), merged_change_(merged_change), rename_tracker_(rename_tracker) {
  for (const std::string& path : merged_change.source)
    changed_folders_.emplace(ParentOf(path), path);
}

absl::StatusOr<RiskScore> RiskScorer::Score(const v1::RememberedTest& test,
                                            const std::string& fixed_path,
                                            const std::string& base_path) {
  if (!merged_change_.changes.contains(base_path)) {
    const auto neighbour = changed_folders_.find(ParentOf(base_path));
    if (neighbour == changed_folders_.end()) return RiskScore();
    ASSIGN_OR_RETURN(const FileEdit* edited, EditOf(neighbour->second));
    return RiskScore{v1::RISK_SAME_FOLDER, edited->FirstPlace()};
  }

  ASSIGN_OR_RETURN(const FileEdit* edited, EditOf(base_path));
  ASSIGN_OR_RETURN(const auto fixed_lines, FixedLines(test, fixed_path, base_path));
  for (const git::Hunk& hunk : edited->hunks) {
    const auto touches = [&](const git::LineRange& lines) { return lines.Touches(hunk.before); };
    if (std::ranges::any_of(fixed_lines, touches)) {
      return RiskScore{v1::RISK_SAME_LINES, edited->PlaceOf(hunk.after)};
    }
  }
  return RiskScore{v1::RISK_SAME_FILE, edited->FirstPlace()};
}

v1::Place RiskScorer::FileEdit::PlaceOf(const git::LineRange& in_merge) const {
  v1::Place place;
  if (head_path.empty()) return place;
  const git::LineRange lines = git::MapRange(in_merge, merge_to_head);
  const int last = std::max(head_lines, 1);
  const int first = std::min(lines.begin + 1, last);
  place.set_path(head_path);
  place.set_first_line(first);
  place.set_last_line(std::clamp(lines.end, first, last));
  return place;
}

v1::Place RiskScorer::FileEdit::FirstPlace() const {
  return PlaceOf(hunks.empty() ? git::LineRange() : hunks.front().after);
}

absl::StatusOr<const RiskScorer::FileEdit*> RiskScorer::EditOf(const std::string& path) {
  if (const auto known = edits_.find(path); known != edits_.end()) return &known->second;
  ASSIGN_OR_RETURN(const std::string new_path, PathInMerge(path));
  ASSIGN_OR_RETURN(const std::string base, ContentAt(repository_, merged_change_.base.tree, path));
  ASSIGN_OR_RETURN(const std::string merged,
                   ContentAt(repository_, merged_change_.merged_tree, new_path));
  ASSIGN_OR_RETURN(const auto in_head,
                   git::FindFile(repository_, merged_change_.head.tree, new_path));
  ASSIGN_OR_RETURN(const std::string head, ContentOf(repository_, in_head));

  FileEdit edited = {.head_path = in_head ? new_path : "",
                     .head_lines = static_cast<int>(Lines(head).size())};
  ASSIGN_OR_RETURN(edited.hunks, git::DiffHunks(base, merged));
  ASSIGN_OR_RETURN(edited.merge_to_head, git::DiffHunks(merged, head));
  return &edits_.emplace(path, std::move(edited)).first->second;
}

absl::StatusOr<std::string> RiskScorer::PathInMerge(const std::string& path) {
  const git::Change& change = merged_change_.changes.at(path);
  if (change.after) return path;
  git::Entries added;
  for (const auto& [other, other_change] : merged_change_.changes) {
    if (!other_change.before) added.emplace(other, *other_change.after);
  }
  ASSIGN_OR_RETURN(const auto renames,
                   git::FindRenames(repository_, {{path, *change.before}}, added));
  return renames.empty() ? path : renames.begin()->second;
}

// Returns the lines that the fix changed, renumbered to where they now are in the proposed change's
// base commit. Returns none if the repository lacks the fix or the commit before it.
absl::StatusOr<std::vector<git::LineRange>> RiskScorer::FixedLines(const v1::RememberedTest& test,
                                                                   const std::string& fixed_path,
                                                                   const std::string& base_path) {
  std::vector<git::LineRange> lines;
  ASSIGN_OR_RETURN(const auto before_tree, rename_tracker_.TreeOf(test.before_commit()));
  ASSIGN_OR_RETURN(const auto fix_tree, rename_tracker_.TreeOf(test.fix_commit()));
  if (!before_tree || !fix_tree) return lines;
  ASSIGN_OR_RETURN(const std::string before, ContentAt(repository_, *before_tree, fixed_path));
  ASSIGN_OR_RETURN(const std::string fixed, ContentAt(repository_, *fix_tree, fixed_path));
  ASSIGN_OR_RETURN(const std::string base,
                   ContentAt(repository_, merged_change_.base.tree, base_path));

  ASSIGN_OR_RETURN(const std::vector<git::Hunk> fix, git::DiffHunks(before, fixed));
  ASSIGN_OR_RETURN(const std::vector<git::Hunk> since, git::DiffHunks(fixed, base));
  lines.reserve(fix.size());
  for (const git::Hunk& hunk : fix) lines.push_back(git::MapRange(hunk.after, since));
  return lines;
}

}  // namespace faultline::runner
