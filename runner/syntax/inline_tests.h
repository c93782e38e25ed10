// Files that hold both source and tests.
//
// The tests are the items that the language's outline marks, and the examples in doc comments. The
// rest of the file is its source. A missing file counts as an empty one.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>
#include "runner/syntax/language.h"
#include "runner/syntax/outline.h"

namespace faultline::runner {

struct InlineChange {
  bool tests = false;
  bool source = false;
};

// One version of a file.
class MixedFile {
 public:
  // The content must outlive it. The file is all source if the language is null or has no inline
  // tests, or if the file is too large to parse.
  MixedFile(const Language* language, std::string_view content);

  bool HasTests() const;
  // Whether it has tests, and is surely not a module of nothing but tests and their helpers.
  bool MixesTestsWithSource() const { return HasTests() && !outline_.may_be_test_module; }
  // Whether a test overlaps `part`, which is a view of the content.
  bool HasTestWithin(std::string_view part) const;

  // Which parts differ in a later version. Blank lines around tests are in neither.
  InlineChange Compare(std::string_view later) const;

  // Returns this file's source with the tests of another version in place of its own. If their
  // tests are the same, that is this content; if their source is, `tests_from`.
  //
  // To undo a fix and leave today's tests alone, graft today's tests onto both sides of the fix,
  // and merge those.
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
