// How near a proposed change comes to past fixes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/hunks.h"
#include "runner/source/merged_change.h"
#include "runner/source/rename_tracker.h"

namespace faultline::runner {

struct RiskScore {
  v1::Risk risk = v1::RISK_NONE;
  // With no path if the head has no such place, as when it deletes the file.
  v1::Place place;
};

class RiskScorer {
 public:
  // All must outlive it, and the proposal's changes must be sorted.
  RiskScorer(git::Repository& repository, const MergedChange& merged_change,
             RenameTracker& rename_tracker);

  // For one of the test's fixed files, by its paths in the fix and in the base.
  absl::StatusOr<RiskScore> Score(const v1::RememberedTest& test, const std::string& fixed_path,
                                  const std::string& base_path);

 private:
  // What the change does to one file.
  struct FileEdit {
    // From the base to the merge.
    std::vector<git::Hunk> hunks;
    // Empty if the head lacks the file.
    std::string head_path;
    std::vector<git::Hunk> merge_to_head;
    int head_lines = 0;

    v1::Place PlaceOf(const git::LineRange& in_merge) const;
    v1::Place FirstPlace() const;
  };

  absl::StatusOr<const FileEdit*> EditOf(const std::string& path);
  absl::StatusOr<std::string> PathInMerge(const std::string& path);
  absl::StatusOr<std::vector<git::LineRange>> FixedLines(const v1::RememberedTest& test,
                                                         const std::string& fixed_path,
                                                         const std::string& base_path);

  git::Repository& repository_;
  const MergedChange& merged_change_;
  RenameTracker& rename_tracker_;
  // A changed source file for each folder that has one.
  std::map<std::string, std::string> changed_folders_;
  std::map<std::string, FileEdit> edits_;
};

}  // namespace faultline::runner
