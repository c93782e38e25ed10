#include "runner/syntax/syntax_tree.h"

#include <tree_sitter/api.h>

#include <memory>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "common/text.h"

namespace faultline::runner {
namespace {

using TreeHandle = std::unique_ptr<TSTree, decltype(&ts_tree_delete)>;

// The grammars read UTF-8. For any other encoding, replace each non-ASCII byte with a letter, which
// preserves all offsets.
std::string AsUtf8(std::string_view content) {
  std::string text(content);
  if (EscapeBytes(content) != content) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte >= 0x80; }, 'z');
  }
  return text;
}

TreeHandle RunParser(Grammar grammar, std::string_view content) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                      ts_parser_delete);
  if (!ts_parser_set_language(parser.get(), grammar())) return {nullptr, ts_tree_delete};
  const std::string text = AsUtf8(content);
  return {ts_parser_parse_string(parser.get(), nullptr, text.data(), text.size()), ts_tree_delete};
}

// Appends the cursor's node and its descendants. Returns false if they nest too deeply.
bool Flatten(TSTreeCursor& cursor, std::string_view content, int depth, std::vector<Node>& nodes) {
  if (depth > SyntaxTree::kMaxDepth) return false;
  const TSNode node = ts_tree_cursor_current_node(&cursor);
  const char* field = ts_tree_cursor_current_field_name(&cursor);
  const std::size_t begin = ts_node_start_byte(node);
  const std::size_t index = nodes.size();
  nodes.push_back({.type = ts_node_type(node),
                   .field = field == nullptr ? "" : field,
                   .text = content.substr(begin, ts_node_end_byte(node) - begin),
                   .begin = begin,
                   .line = ts_node_start_point(node).row + 1,
                   .named = ts_node_is_named(node),
                   .broken = ts_node_has_error(node)});

  if (ts_tree_cursor_goto_first_child(&cursor)) {
    do {
      if (!Flatten(cursor, content, depth + 1, nodes)) return false;
    } while (ts_tree_cursor_goto_next_sibling(&cursor));
    ts_tree_cursor_goto_parent(&cursor);
  }
  nodes[index].size = nodes.size() - index;
  return true;
}

void Link(std::vector<Node>& nodes) {
  nodes.front().parent = &Node::None();
  for (Node& node : nodes) {
    for (Node* child = &node + 1; child < &node + node.size; child += child->size) {
      child->parent = &node;
      node.children.push_back(child);
    }
  }
}

}  // namespace

const Node& Node::None() {
  static const Node none = {.parent = &none};
  return none;
}

const Node& Node::Field(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Node::field);
  return found == children.end() ? None() : **found;
}

const Node& Node::Child(std::string_view child_type) const {
  const auto found = std::ranges::find(children, child_type, &Node::type);
  return found == children.end() ? None() : **found;
}

std::vector<const Node*> Node::Parts() const {
  std::vector<const Node*> parts;
  for (const Node* child : children) {
    if (child->named && !child->IsComment()) parts.push_back(child);
  }
  return parts;
}

const Node& Node::Part(std::size_t index) const {
  const std::vector<const Node*> parts = Parts();
  return index < parts.size() ? *parts[index] : None();
}

std::optional<SyntaxTree> SyntaxTree::Parse(Grammar grammar, std::string_view content) {
  if (content.size() > kMaxBytes) return std::nullopt;
  const TreeHandle parsed = RunParser(grammar, content);
  if (parsed == nullptr) return std::nullopt;

  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(parsed.get()));
  const absl::Cleanup release = [&cursor] { ts_tree_cursor_delete(&cursor); };
  SyntaxTree tree;
  if (!Flatten(cursor, content, 0, tree.nodes_)) return std::nullopt;
  Link(tree.nodes_);
  return tree;
}

}  // namespace faultline::runner
