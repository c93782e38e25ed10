// Telling tests from source. Both mistakes change verdicts: source that is taken for a test carries
// the fix back in time, and a test's data that is taken for source is missing before the fix.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/git/trees.h"

namespace faultline::runner {

enum class FileRole {
  kSource,
  // A test, or its data or settings. It travels with the test and is never undone.
  kTest,
  // Docs, changelogs and CI settings, which are neither carried nor undone.
  kOther,
};

// Judges a path by its name, and where that is ambiguous by what lies around it.
class FileRoles {
 public:
  // The repository and the files must outlive it. Globs replace the built-in rules for tests.
  FileRoles(const git::Repository& repository, const git::Entries& files,
            std::vector<std::string> test_globs)
      : repository_(repository), files_(files), test_globs_(std::move(test_globs)) {}

  // The path must be one of the files.
  absl::StatusOr<FileRole> Of(const std::string& path) const;

 private:
  absl::StatusOr<bool> IsTest(const std::string& path) const;
  bool IsTestFolder(const std::string& parent, const std::string& name) const;
  bool IsOther(const std::string& path) const;

  // Folders end with a slash, and the root is empty.
  bool IsPackage(const std::string& folder) const;
  bool HoldsTests(const std::string& folder, bool at_any_depth) const;

  const git::Repository& repository_;
  const git::Entries& files_;
  std::vector<std::string> test_globs_;
};

}  // namespace faultline::runner
