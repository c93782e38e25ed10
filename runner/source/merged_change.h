// A proposed change: a head merged into its base, and what kinds of files that touches.
#pragma once

#include <map>
#include <set>
#include <string>

#include "faultline/v1/change.pb.h"
#include "runner/git/trees.h"

namespace faultline::runner {

struct MergedChange {
  git::Commit base;
  git::Commit head;
  git::Id merged_tree;
  git::Entries base_files;
  git::Entries merged_files;
  // From the base to the merge.
  std::map<std::string, git::Change> changes;

  // The rest are sets of changed paths, which ClassifyChanges fills.
  std::set<std::string> source;
  // Dependency lists and build settings.
  std::set<std::string> build;
  // Tests and their data.
  std::set<std::string> tests;
  // Files that are there to steer test tools.
  std::set<std::string> settings;
  // Source whose test items changed, and manifests whose test settings did.
  std::set<std::string> mixed;
};

// A file that a remembered fix changed as source stays source, whatever its name says today.
absl::Status ClassifyChanges(const git::Repository& repository, const v1::Project& project,
                             const std::set<std::string>& fixed_files, MergedChange& merged_change);

}  // namespace faultline::runner
