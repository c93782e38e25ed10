#include "runner/syntax/inline_tests.h"

#include <algorithm>
#include <map>
#include <utility>
#include "common/text.h"
#include "runner/syntax/text_edits.h"

namespace faultline::runner {
namespace {

using Identifiers = std::set<std::string_view>;
// Each pair is a location (a scope, or the item that a doc comment describes) and a text there.
using ScopedTexts = std::vector<std::pair<std::string, std::string>>;

bool IsTestItem(const OutlineItem& item) {
  return item.is_test;
}

// Returns true for source items other than imports.
bool IsCodeItem(const OutlineItem& item) {
  return !item.is_test && item.imported.empty();
}

bool IsSourceItem(const OutlineItem& item) {
  return !item.is_test;
}

Identifiers IdentifiersIn(const Outline& outline, bool (*chosen)(const OutlineItem&)) {
  Identifiers names;
  for (const OutlineItem& item : outline.items) {
    if (item.node == nullptr || !chosen(item)) continue;
    for (const Node& node : item.node->Subtree()) {
      if (node.type.ends_with("identifier")) names.insert(node.text);
    }
  }
  return names;
}

std::size_t CountAmong(const std::vector<std::string>& names, const Identifiers& identifiers) {
  return std::ranges::count_if(names,
                               [&](const std::string& name) { return identifiers.contains(name); });
}

// Returns the doc comment's prose without blank lines or indentation.
std::string ProseOf(const DocComment& doc) {
  std::string text;
  for (const std::string_view line : doc.prose) {
    if (!Trim(line).empty()) text.append(Trim(line)).push_back('\n');
  }
  return text;
}

std::string ExamplesOf(const DocComment& doc) {
  std::string text;
  for (const std::string_view line : doc.examples) text.append(line).push_back('\n');
  return text;
}

// Returns the offset of the first non-space character after `part`.
std::size_t EndOfSpaceAfter(std::string_view content, std::string_view part) {
  const std::size_t end = OffsetIn(content, part) + part.size();
  return std::min(content.find_first_not_of(" \t\r\n", end), content.size());
}

bool Overlap(std::string_view one, std::string_view other) {
  return one.data() < other.data() + other.size() && other.data() < one.data() + one.size();
}

}  // namespace

// The file's tests and source, in a form that can be compared between versions.
struct MixedFile::Parts {
  ScopedTexts tests;
  ScopedTexts source;
  std::set<std::string_view> test_imports;
};

MixedFile::MixedFile(const Language* language, std::string_view content)
    : MixedFile(language, content, Parse::kIfHinted) {}

MixedFile::MixedFile(const Language* language, std::string_view content, Parse parse)
    : language_(language), content_(content) {
  const InlineTestRules* rules = language == nullptr ? nullptr : language->inline_tests;
  const auto is_present = [&](std::string_view hint) { return Contains(content, hint); };
  if (rules != nullptr &&
      (parse == Parse::kAlways || std::ranges::any_of(rules->hints, is_present))) {
    tree_ = SyntaxTree::Parse(language->grammar, content);
  }
  if (rules != nullptr && tree_) {
    outline_ = rules->outline(tree_->root(), content);
  } else {
    outline_.items.push_back({.text = content});
  }
}

bool MixedFile::HasTests() const {
  return std::ranges::any_of(outline_.items, IsTestItem) ||
         std::ranges::any_of(outline_.docs,
                             [](const DocComment& doc) { return !doc.examples.empty(); });
}

bool MixedFile::HasTestWithin(std::string_view part) const {
  const auto overlaps = [&](std::string_view text) { return Overlap(text, part); };
  return std::ranges::any_of(
             outline_.items,
             [&](const OutlineItem& item) { return item.is_test && overlaps(item.text); }) ||
         std::ranges::any_of(outline_.docs, [&](const DocComment& doc) {
           return std::ranges::any_of(doc.examples, overlaps);
         });
}

InlineChange MixedFile::Compare(std::string_view later) const {
  if (!HasTests() && !MixedFile(language_, later).HasTests()) return {.source = content_ != later};
  const MixedFile one(language_, content_, Parse::kAlways);
  const MixedFile other(language_, later, Parse::kAlways);
  const Parts before = one.Divide();
  const Parts after = other.Divide();
  const bool tests = before.tests != after.tests;
  // An import that only this file's tests use may still be relied on by another module. So a change
  // to such imports counts as a change to the source, unless imports were only added and the tests
  // changed too.
  const bool imports = tests ? !std::ranges::includes(after.test_imports, before.test_imports)
                             : after.test_imports != before.test_imports;
  return {.tests = tests, .source = imports || before.source != after.source};
}

std::string MixedFile::WithTestsFrom(std::string_view tests_from) const {
  const InlineChange change = Compare(tests_from);
  if (!change.tests) return std::string(content_);
  if (!change.source) return std::string(tests_from);

  const MixedFile donor(language_, tests_from, Parse::kAlways);
  const std::string with_examples =
      MixedFile(language_, content_, Parse::kAlways).WithExamplesFrom(donor);
  return MixedFile(language_, with_examples, Parse::kAlways).WithTestItemsFrom(donor);
}

MixedFile::Parts MixedFile::Divide() const {
  Parts parts;
  const std::vector<const OutlineItem*> test_imports = TestImports();
  for (const OutlineItem& item : outline_.items) {
    if (item.is_test) {
      parts.tests.emplace_back(item.scope, Trim(item.text));
    } else if (std::ranges::count(test_imports, &item) > 0) {
      parts.test_imports.insert(item.text);
    } else if (const std::string code = WithoutDocs(item.text); !Trim(code).empty()) {
      parts.source.emplace_back(item.scope, Trim(code));
    }
  }
  for (const DocComment& doc : outline_.docs) {
    if (!doc.examples.empty()) parts.tests.emplace_back(doc.owner, ExamplesOf(doc));
    if (std::string prose = ProseOf(doc); !prose.empty()) {
      parts.source.emplace_back(doc.owner, std::move(prose));
    }
  }
  return parts;
}

std::string MixedFile::WithoutDocs(std::string_view text) const {
  std::string code;
  std::size_t done = OffsetIn(content_, text);
  const std::size_t end = done + text.size();
  for (const DocComment& doc : outline_.docs) {
    if (doc.text.empty() || !Overlap(doc.text, text)) continue;
    const std::size_t begin = OffsetIn(content_, doc.text);
    if (begin > done) code += content_.substr(done, begin - done);
    done = std::min(EndOfSpaceAfter(content_, doc.text), end);
  }
  return code.append(content_.substr(done, end - done));
}

// Returns the imports that the tests use and the source does not.
std::vector<const OutlineItem*> MixedFile::TestImports() const {
  const Identifiers in_tests = IdentifiersIn(outline_, IsTestItem);
  const Identifiers in_code = IdentifiersIn(outline_, IsCodeItem);
  std::vector<const OutlineItem*> imports;
  for (const OutlineItem& item : outline_.items) {
    if (CountAmong(item.imported, in_tests) > 0 && CountAmong(item.imported, in_code) == 0) {
      imports.push_back(&item);
    }
  }
  return imports;
}

// Returns the imports that the tests of `donor` (the version that supplies the tests) need and that
// this file lacks. An import of a name that this file's source uses is not copied, because adding
// it may be the fix.
std::string MixedFile::ImportsToTake(const MixedFile& donor) const {
  const Identifiers in_source = IdentifiersIn(outline_, IsSourceItem);
  const Identifiers in_code = IdentifiersIn(outline_, IsCodeItem);
  std::string text;
  for (const OutlineItem* item : donor.TestImports()) {
    const bool is_missing = CountAmong(item->imported, in_source) < item->imported.size();
    if (is_missing && CountAmong(item->imported, in_code) == 0) {
      text.append(item->text).push_back('\n');
    }
  }
  return text;
}

// Returns this file with its test items replaced by the donor's. Order matters to macros and
// decorators, so each test is inserted before the source item that followed it in the donor. A test
// is dropped if this file lacks the scope, such as a module, that encloses it.
std::string MixedFile::WithTestItemsFrom(const MixedFile& donor) const {
  std::vector<TextEdit> edits;
  std::map<std::pair<std::string, std::string>, std::size_t> source_offsets;
  for (const OutlineItem& item : outline_.items) {
    const std::size_t begin = OffsetIn(content_, item.text);
    if (item.is_test) {
      edits.push_back({begin, EndOfSpaceAfter(content_, item.text)});
    } else {
      source_offsets[{item.scope, item.name}] = begin;
    }
  }

  // Iterate backwards, so that the next source item of each scope is already known.
  std::vector<TextEdit> insertions;
  std::map<std::string, std::size_t> places = {{"", content_.size()}};
  for (auto item = donor.outline_.items.rbegin(); item != donor.outline_.items.rend(); ++item) {
    if (!item->is_test) {
      const auto found = source_offsets.find({item->scope, item->name});
      if (found != source_offsets.end()) places[item->scope] = found->second;
    } else if (const auto place = places.find(item->scope); place != places.end()) {
      const std::size_t begin = OffsetIn(donor.content_, item->text);
      const std::size_t size = EndOfSpaceAfter(donor.content_, item->text) - begin;
      std::string text(donor.content_.substr(begin, size));
      if (size == item->text.size()) text += '\n';
      insertions.push_back({place->second, place->second, std::move(text)});
    }
  }
  if (!insertions.empty()) {
    // Put the imports that the new tests need just before the first of those tests.
    std::ranges::min_element(insertions.rbegin(), insertions.rend(), {}, &TextEdit::begin)
        ->text.insert(0, ImportsToTake(donor));
    if (!content_.empty() && !content_.ends_with('\n')) {
      edits.push_back({content_.size(), content_.size(), "\n"});
    }
  }
  edits.insert(edits.end(), insertions.rbegin(), insertions.rend());
  return ApplyTextEdits(content_, edits);
}

std::string MixedFile::WithExamplesFrom(const MixedFile& donor) const {
  std::map<std::string_view, const DocComment*> donor_docs;
  for (const DocComment& doc : donor.outline_.docs) donor_docs[doc.owner] = &doc;

  const DocComment none;
  std::vector<TextEdit> edits;
  for (const DocComment& doc : outline_.docs) {
    const auto found = donor_docs.find(doc.owner);
    const DocComment& wanted = found == donor_docs.end() ? none : *found->second;
    if (doc.examples == wanted.examples) continue;
    const bool same_prose = ProseOf(doc) == ProseOf(wanted);
    edits.push_back(language_->inline_tests->write_doc(content_, doc, wanted, same_prose));
  }
  return ApplyTextEdits(content_, edits);
}

}  // namespace faultline::runner
