// The outline of a source file, which separates its source from its inline tests: tests that are in
// the same file as the code that they test, such as a Rust `#[cfg(test)]` module.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include "runner/syntax/syntax_tree.h"
#include "runner/syntax/text_edits.h"

namespace faultline::runner {

// A statement or declaration, with its attributes. `text` is a view into the file.
struct OutlineItem {
  // Identifies the enclosing modules and blocks. Empty at the file's top level.
  std::string scope;
  // Identifies the item within its scope. It stays the same when the item's body changes.
  std::string name;
  std::string_view text;
  const Node* node = nullptr;
  bool is_test = false;
  // For an import, the names that it binds. When a file's tests are copied into another version of
  // the file, the imports that only they use are copied too.
  std::vector<std::string> imported;
};

// The doc comment of an item that is not a test. Its code examples (doctests) count as tests, and
// its prose as source.
struct DocComment {
  // Identifies the documented item within the file.
  std::string owner;
  // A view into the file. If the item has no doc comment, this is an empty view at the position
  // where one would be inserted.
  std::string_view text;
  // Views into the file, one for each line, without the comment markers.
  std::vector<std::string_view> prose;
  std::vector<std::string_view> examples;
  // The language may set this for its own use in `write_doc`.
  const Node* node = nullptr;
};

// The items and doc comments of one file.
struct Outline {
  // Returns `name`, with a number appended if the scope already has an item of that name.
  std::string UniqueName(const std::string& scope, const std::string& name);

  // Items and doc comments are in source order.
  std::vector<OutlineItem> items;
  std::vector<DocComment> docs;
  // True if the file may contain only tests and their helpers.
  bool may_be_test_module = false;
  std::map<std::pair<std::string, std::string>, int> name_counts;
};

// One language's rules for finding and editing inline tests.
struct InlineTestRules {
  // A file that contains none of these strings is assumed to have no tests, and is not parsed.
  std::vector<std::string_view> hints;
  // True if the language usually keeps tests in source files. A file is then never treated as a
  // test file merely because it contains tests.
  bool is_customary = false;
  Outline (*outline)(const Node& root, std::string_view content) = nullptr;
  // Returns the edit that gives `target`, a doc comment in `content`, the examples of `donor`, the
  // same item's doc comment in another version of the file. `target` keeps its prose. `same_prose`
  // is true if both have the same prose, so that the donor's text can be copied whole. Null if this
  // language's outlines list no doc comments.
  TextEdit (*write_doc)(std::string_view content, const DocComment& target, const DocComment& donor,
                        bool same_prose) = nullptr;
};

// Returns the offset of `part`, which must be a view into `content`.
inline std::size_t OffsetIn(std::string_view content, std::string_view part) {
  return part.data() - content.data();
}

}  // namespace faultline::runner
