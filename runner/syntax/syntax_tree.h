// Source files as syntax trees. Only this part knows of tree-sitter.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "common/one_of.h"

struct TSLanguage;

namespace faultline::runner {

// A function that tree-sitter generates, such as `tree_sitter_json`.
using Grammar = const TSLanguage* (*)();

// Types and fields have the names that the language's grammar gives them. Where there is no such
// node, a lookup returns one with no type, text or children, so lookups can be chained.
struct Node {
  static const Node& None();

  bool exists() const { return !type.empty(); }
  bool Is(std::initializer_list<std::string_view> types) const { return IsOneOf(type, types); }
  bool IsComment() const { return type.ends_with("comment"); }
  std::size_t end() const { return begin + text.size(); }

  // The first child in this field, or of this type.
  const Node& Field(std::string_view name) const;
  const Node& Child(std::string_view child_type) const;

  // The children but for punctuation, keywords and comments.
  std::vector<const Node*> Parts() const;
  const Node& Part(std::size_t index) const;

  // This node and all beneath it, in the order of the text.
  std::span<const Node> Subtree() const { return {this, size}; }

  std::string_view type;
  // The field of its parent that it fills, if any.
  std::string_view field;
  std::string_view text;
  // In bytes from the start of the file.
  std::size_t begin = 0;
  // Where it begins, counted from 1.
  uint32_t line = 0;
  // False for punctuation and keywords.
  bool named = false;
  // It is, or holds, something that the grammar could not read.
  bool broken = false;
  // The root's is None(), whose own is itself.
  const Node* parent = nullptr;
  std::vector<const Node*> children;
  std::size_t size = 1;
};

class SyntaxTree {
 public:
  static constexpr std::size_t kMaxBytes = std::size_t{4} << 20;
  // Shallow enough for recursion over the nodes.
  static constexpr int kMaxDepth = 2000;

  // Nothing if the content is past a limit. Syntax errors make broken nodes. The content may be in
  // any encoding that extends ASCII, and must outlive the tree.
  static std::optional<SyntaxTree> Parse(Grammar grammar, std::string_view content);

  SyntaxTree(SyntaxTree&&) = default;
  SyntaxTree& operator=(SyntaxTree&&) = default;

  const Node& root() const { return nodes_.front(); }

 private:
  SyntaxTree() = default;

  std::vector<Node> nodes_;
};

}  // namespace faultline::runner
