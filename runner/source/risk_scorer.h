// Rates how close a proposed change comes to the lines of past fixes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/hunks.h"
#include "runner/source/merged_change.h"
#include "runner/source/rename_tracker.h"

namespace faultline::runner {

// How close a change comes to one fixed file (a source file that a past fix changed), and where.
struct RiskScore {
  v1::Risk risk = v1::RISK_NONE;
  // The changed lines that come closest, numbered as in the change's head commit. The path is empty
  // if there are none, as when the head deletes the file.
  v1::Place place;
};

// Scores one proposed change against fixed files, and caches the diff of each changed file.
class RiskScorer {
 public:
  // The arguments must outlive this object. ClassifyChanges must have been called on
  // `merged_change`.
  RiskScorer(git::Repository& repository, const MergedChange& merged_change,
             RenameTracker& rename_tracker);

  // Scores the change against one file that the fix of the regression test `test` changed.
  // `fixed_path` is the file's path in the fix commit, and `base_path` is its path in the change's
  // base commit. They differ if the file has been renamed since the fix.
  absl::StatusOr<RiskScore> Score(const v1::RememberedTest& test, const std::string& fixed_path,
                                  const std::string& base_path);

 private:
  // The change's edits to one file.
  struct FileEdit {
    // The differences between the base and the merge.
    std::vector<git::Hunk> hunks;
    // The file's path in the head. It is empty if the head lacks the file.
    std::string head_path;
    // The differences between the merge and the head, used to convert line numbers.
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
  // Maps each folder with changed source files to one of those files.
  std::map<std::string, std::string> changed_folders_;
  std::map<std::string, FileEdit> edits_;
};

}  // namespace faultline::runner
