#include "runner/syntax/inline_tests.h"

#include <fmt/core.h>

#include <map>
#include <utility>
#include <vector>

#include "common/text.h"
#include "runner/syntax/rust_items.h"
#include "runner/syntax/syntax_tree.h"
#include "runner/syntax/text_edits.h"

namespace faultline::runner {
namespace {

// An item of source or a test item, with its attributes and comments.
struct Piece {
  // Names the enclosing modules and `impl` blocks.
  std::string scope;
  // Names the item within its scope, in a way that outlasts changes to its body.
  std::string name;
  std::string_view text;
  std::size_t begin;

  std::size_t end() const { return begin + text.size(); }
};

struct TestPiece : Piece {
  // The names of the source items in the same scope that follow it, nearest first.
  std::vector<std::string> followers;
};

struct Outline {
  std::vector<Piece> source;
  std::vector<TestPiece> tests;
};

// Enough to find a test item's place again, without keeping every pair of items.
constexpr std::size_t kMostFollowers = 16;

std::string NameOf(const Node& item) {
  if (item.type == "impl_item") {
    return fmt::format("impl {} for {}", item.Field("trait").text, item.Field("type").text);
  }
  const Node& name = item.Field("name");
  return fmt::format("{} {}", item.type, name.exists() ? name.text : item.text);
}

// The name of the piece that ends each scope: its closing brace, or the end of the file.
std::string EndName() {
  return "} }";
}

void AddScope(const Node& body, const std::string& scope, std::string_view content,
              Outline& outline) {
  const std::vector<RustItem> items = RustItemsOf(body);
  std::map<std::string, int> seen;
  std::vector<std::size_t> unplaced;
  for (const RustItem& item : items) {
    const Node& inner = item.node->Field("body");
    const bool opens_scope = !item.test_only && inner.type == "declaration_list";
    const bool is_brace = item.node->type == "{" || item.node->type == "}";
    const std::size_t end = opens_scope ? inner.begin : item.node->end();
    Piece piece = {scope, NameOf(*item.node), content.substr(item.begin, end - item.begin),
                   item.begin};
    if (item.test_only && !is_brace) {
      unplaced.push_back(outline.tests.size());
      outline.tests.push_back({std::move(piece)});
      continue;
    }

    // One type may have several `impl` blocks.
    if (const int repeat = seen[piece.name]++; repeat > 0) piece.name += fmt::format(" {}", repeat);
    std::erase_if(unplaced, [&](std::size_t index) {
      outline.tests[index].followers.push_back(piece.name);
      return outline.tests[index].followers.size() == kMostFollowers;
    });
    outline.source.push_back(piece);
    if (opens_scope) AddScope(inner, fmt::format("{}/{}", scope, piece.name), content, outline);
  }
}

// A file that is too large to parse is all source.
Outline OutlineOf(std::string_view content) {
  Outline outline;
  if (const auto tree = SyntaxTree::Parse(Language::kRust, content)) {
    AddScope(tree->root(), "", content, outline);
  } else {
    outline.source.push_back({.text = content, .begin = 0});
  }
  outline.source.push_back({.name = EndName(), .begin = content.size()});
  return outline;
}

InlineChange Compare(const Outline& before, const Outline& after) {
  const auto same = [](const Piece& one, const Piece& other) {
    return one.scope == other.scope && Trim(one.text) == Trim(other.text);
  };
  return {.tests = !std::ranges::equal(before.tests, after.tests, same),
          .source = !std::ranges::equal(before.source, after.source, same)};
}

// Where each piece of source begins, by scope and name.
using Places = std::map<std::pair<std::string, std::string>, std::size_t>;

// Order matters to macros, so a test item goes before the source item that it stood before. It has
// no place if its module or `impl` block is missing.
std::optional<std::size_t> PlaceFor(const TestPiece& test, const Places& places) {
  std::vector<std::string> names = test.followers;
  names.push_back(EndName());
  for (const std::string& name : names) {
    const auto found = places.find({test.scope, name});
    if (found != places.end()) return found->second;
  }
  return std::nullopt;
}

// The piece and the white space after it.
TextEdit Removal(const Piece& piece, std::string_view content) {
  return {piece.begin, std::min(content.find_first_not_of(" \t\r\n", piece.end()), content.size())};
}

}  // namespace

bool MayHoldInlineTests(std::string_view path) {
  return LanguageOf(path) == Language::kRust;
}

bool HasInlineTests(std::string_view content) {
  return !OutlineOf(content).tests.empty();
}

InlineChange CompareInlineTests(std::string_view before, std::string_view after) {
  return Compare(OutlineOf(before), OutlineOf(after));
}

std::string GraftInlineTests(std::string_view source_from, std::string_view tests_from) {
  const Outline stock = OutlineOf(source_from);
  const Outline scion = OutlineOf(tests_from);
  const InlineChange change = Compare(stock, scion);
  if (!change.tests) return std::string(source_from);
  if (!change.source) return std::string(tests_from);

  Places places;
  for (const Piece& piece : stock.source) places[{piece.scope, piece.name}] = piece.begin;

  std::vector<TextEdit> edits;
  if (!source_from.empty() && !source_from.ends_with('\n')) {
    edits.push_back({source_from.size(), source_from.size(), "\n"});
  }
  for (const TestPiece& test : stock.tests) edits.push_back(Removal(test, source_from));
  for (const TestPiece& test : scion.tests) {
    const std::optional<std::size_t> place = PlaceFor(test, places);
    if (!place) continue;
    const std::size_t end = Removal(test, tests_from).end;
    std::string text(tests_from.substr(test.begin, end - test.begin));
    if (end == test.end()) text += '\n';
    edits.push_back({*place, *place, std::move(text)});
  }
  return ApplyTextEdits(source_from, edits);
}

}  // namespace faultline::runner
