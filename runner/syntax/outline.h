// A source file divided into its source and the tests that lie in it.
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

// A statement or declaration, with its attributes. Its text is a view of the file.
struct OutlineItem {
  // Names the enclosing modules and blocks. Empty at the top of the file.
  std::string scope;
  // Names the item within its scope, in a way that outlasts changes to its body.
  std::string name;
  std::string_view text;
  const Node* node = nullptr;
  bool is_test = false;
  // The names that it binds, if it is an import. Tests take along those that only they use.
  std::vector<std::string> imported;
};

// The documentation of a source item. Its examples are tests, and its prose is source.
struct DocComment {
  // Names the item within the file.
  std::string owner;
  // A view of the file. If the item has none, it is empty and lies where one would go.
  std::string_view text;
  // Views of the file, one for each line, without the comment's markers.
  std::vector<std::string_view> prose;
  std::vector<std::string_view> examples;
  // For the language's own use in `write_doc`.
  const Node* node = nullptr;
};

struct Outline {
  // Returns the name, with a number if the scope has had one like it.
  std::string UniqueName(const std::string& scope, const std::string& name);

  // Both are in the order of the text.
  std::vector<OutlineItem> items;
  std::vector<DocComment> docs;
  // The file may be a module of tests and their helpers, which holds no source at all.
  bool may_be_test_module = false;
  std::map<std::pair<std::string, std::string>, int> name_counts;
};

struct InlineTestRules {
  // A file that holds none of these texts has no tests, and is not parsed.
  std::vector<std::string_view> hints;
  // Source files are the usual place for tests, so a test in one never owns the whole file.
  bool is_customary = false;
  Outline (*outline)(const Node& root, std::string_view content) = nullptr;
  // Returns the edit of `content` that gives `target` the examples of `donor`, and keeps its prose.
  // `same_prose` allows for the donor's text as it is. Null if the outline lists no docs.
  TextEdit (*write_doc)(std::string_view content, const DocComment& target, const DocComment& donor,
                        bool same_prose) = nullptr;
};

// Where a view of `content` begins in it.
inline std::size_t OffsetIn(std::string_view content, std::string_view part) {
  return part.data() - content.data();
}

}  // namespace faultline::runner
