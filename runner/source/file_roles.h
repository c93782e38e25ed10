// Classifies a repository's files as tests or source. To prove that a test fails without its fix,
// the fix's test files are copied to the commit before the fix, so a mistake either way changes
// verdicts. If a source file is taken for a test, part of the fix is copied too. If test data is
// taken for source, the copied test lacks that data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/git/trees.h"

namespace faultline::runner {

// How a file is treated when a test is run with and without a fix.
enum class FileRole {
  kSource,
  // A test, or its data or settings. The file is copied to other commits with the test, and is left
  // alone when the fix is undone.
  kTest,
  // Docs, changelogs and CI settings, which are neither copied nor undone.
  kOther,
};

// Classifies a path by its name, and by the files near it if the name is ambiguous.
class FileRoles {
 public:
  // `repository` and `files` must outlive this object. If `test_globs` is not empty, it replaces
  // the built-in rules for tests.
  FileRoles(const git::Repository& repository, const git::Entries& files,
            std::vector<std::string> test_globs)
      : repository_(repository), files_(files), test_globs_(std::move(test_globs)) {}

  // Returns the role of a path, which must be one of `files`.
  absl::StatusOr<FileRole> Of(const std::string& path) const;

 private:
  absl::StatusOr<bool> IsTest(const std::string& path) const;
  bool IsTestFolder(const std::string& parent, const std::string& name) const;
  bool IsOther(const std::string& path) const;

  // `folder` ends with a slash, or is empty for the root.
  bool IsPackage(const std::string& folder) const;
  bool HoldsTests(const std::string& folder, bool at_any_depth) const;

  const git::Repository& repository_;
  const git::Entries& files_;
  std::vector<std::string> test_globs_;
};

}  // namespace faultline::runner
