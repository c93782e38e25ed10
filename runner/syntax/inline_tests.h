// Handles files that contain both source and tests.
//
// An outline divides a file into items, such as functions and imports. The tests are the items that
// it marks as tests, and the examples in doc comments. The rest of the file is source. Pass an
// empty string for a missing file.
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
  // Returns true if the file has tests and certainly also has source that is not a test helper.
  bool MixesTestsWithSource() const { return HasTests() && !outline_.may_be_test_module; }
  // Returns true if a test overlaps `part`, which must be a view into the content.
  bool HasTestWithin(std::string_view part) const;

  // Returns whether the tests and the source differ in `later`. Ignores blank lines around tests.
  InlineChange Compare(std::string_view later) const;

  // Returns this file with its tests replaced by those of `tests_from`. If the two versions have
  // equal tests, that is this file unchanged. If they have equal source, it is `tests_from`
  // unchanged.
  //
  // For example, a fix is undone by a three-way merge of the current file with its versions before
  // and after the fix. If both of those versions are first given the current tests, the merge
  // changes only the source.
  std::string WithTestsFrom(std::string_view tests_from) const;

 private:
  struct Parts;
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
