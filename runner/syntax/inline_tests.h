// Handles files that contain both source and tests.
//
// A file is parsed into an Outline, which lists its items, such as functions and imports. The
// file's tests are the items that are marked as tests, and the examples in doc comments. The rest
// of the file is source. Pass an empty string for a missing file.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>
#include "runner/syntax/language.h"
#include "runner/syntax/outline.h"

namespace faultline::runner {

// Says which parts of a file differ between two versions.
struct InlineChange {
  bool tests = false;
  bool source = false;
};

// One version of a file, divided into source and inline tests.
class MixedFile {
 public:
  // `content` must outlive this object. The whole file counts as source if `language` is null or
  // has no inline tests, or if the file is too large to parse.
  MixedFile(const Language* language, std::string_view content);

  bool HasTests() const;
  // Returns true if the file has tests, and also has code that is certainly production code rather
  // than helpers for those tests.
  bool MixesTestsWithSource() const { return HasTests() && !outline_.may_be_test_module; }
  // Returns true if a test overlaps `part`, which must be a view into the content.
  bool HasTestWithin(std::string_view part) const;

  // Returns whether the tests and the source differ in `later`. Ignores blank lines around tests.
  InlineChange Compare(std::string_view later) const;

  // Returns this file with its tests replaced by those of `tests_from`. If the two versions have
  // equal tests, that is this file unchanged. If they have equal source, it is `tests_from`
  // unchanged.
  //
  // This is used to undo a fix while keeping the current tests. Undoing is a three-way merge: the
  // difference from the fixed version to the unfixed one is applied to the current file. If both
  // versions are first given the current tests, that difference is only in the source.
  std::string WithTestsFrom(std::string_view tests_from) const;

 private:
  struct Parts;
  // kIfHinted skips parsing unless the text has a string that suggests a test, such as "def test".
  enum class Parse { kIfHinted, kAlways };

  MixedFile(const Language* language, std::string_view content, Parse parse);

  Parts Divide() const;
  std::string WithoutDocs(std::string_view text) const;
  std::vector<const OutlineItem*> TestImports() const;
  std::string ImportsToTake(const MixedFile& donor) const;
  std::string WithTestItemsFrom(const MixedFile& donor) const;
  std::string WithExamplesFrom(const MixedFile& donor) const;

  const Language* language_;
  std::string_view content_;
  std::optional<SyntaxTree> tree_;
  Outline outline_;
};

}  // namespace faultline::runner
