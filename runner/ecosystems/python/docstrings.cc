#include "runner/ecosystems/python/docstrings.h"

#include <fmt/format.h>
#include <string>
#include <utility>
#include "common/text.h"

namespace faultline::runner::python {
namespace {

// An f-string or a bytes literal is not a docstring.
bool IsDocstring(const Node& statement) {
  return statement.type == "expression_statement" && statement.Parts().size() == 1 &&
         statement.Part(0).type == "string" && !statement.broken &&
         statement.Part(0).Child("string_start").text.find_first_of("fFbB") == std::string::npos;
}

// Splits a docstring into prose and examples. An example runs from `>>>` to the next blank line.
void DivideDocstring(const Node& literal, DocComment& doc) {
  std::string_view text = literal.text;
  text.remove_prefix(literal.Child("string_start").text.size());
  text.remove_suffix(literal.Child("string_end").text.size());
  bool in_example = false;
  for (const std::string_view line : Lines(text)) {
    in_example = Trim(line).starts_with(">>>") || (in_example && !Trim(line).empty());
    (in_example ? doc.examples : doc.prose).push_back(line);
  }
}

// Adds the docstring of a module, class or function to `outline`, or an empty entry if there is
// none. The entry's `node` is the body's first statement.
void AddDocstringOf(const Node& body, std::string owner, std::string_view content,
                    Outline& outline) {
  const Node& first = body.Part(0);
  if (!first.exists()) return;
  DocComment doc = {
      .owner = std::move(owner), .text = content.substr(first.begin, 0), .node = &first};
  if (IsDocstring(first)) {
    doc.text = first.text;
    DivideDocstring(first.Part(0), doc);
  }
  outline.docs.push_back(std::move(doc));
}

void AddDocstringsWithin(const Node& node, std::string owner, std::string_view content,
                         Outline& outline) {
  if (node.Is({"function_definition", "class_definition"})) {
    owner = outline.UniqueName("docstring", fmt::format("{}.{}", owner, node.Field("name").text));
    AddDocstringOf(node.Field("body"), owner, content, outline);
  }
  for (const Node* child : node.children) AddDocstringsWithin(*child, owner, content, outline);
}

// Returns the text before the node on its line.
std::string_view LineBefore(const Node& node, std::string_view content) {
  const std::string_view before = content.substr(0, node.begin);
  return before.substr(before.rfind('\n') + 1);
}

// Joins the prose of one docstring (the target) and the examples of another (the donor). Uses the
// donor's string prefix, such as `r`, because the examples were written for it.
std::string ComposeDocstring(const DocComment& target, const DocComment& donor,
                             std::string_view indent) {
  const Node& model = (donor.examples.empty() ? target : donor).node->Part(0);
  const std::string_view start = model.Child("string_start").text;
  const std::string quotes(3, start.back());
  std::string body(Trim(fmt::format("{}", fmt::join(target.prose, "\n"))));
  if (!donor.examples.empty()) body += fmt::format("\n\n{}", fmt::join(donor.examples, "\n"));
  return fmt::format("{}{}{}\n{}{}", start.substr(0, start.find_first_of("'\"")), quotes, body,
                     indent, quotes);
}

}  // namespace

void AddDocstrings(const Node& statement, std::string_view content, Outline& outline) {
  AddDocstringsWithin(statement, "", content, outline);
}

void AddModuleDocstring(const Node& module, std::string_view content, Outline& outline) {
  AddDocstringOf(module, "module", content, outline);
}

TextEdit WriteDocstring(std::string_view content, const DocComment& target, const DocComment& donor,
                        bool same_prose) {
  const Node& first = *target.node;
  const std::string_view before = LineBefore(first, content);
  const bool starts_line = first.parent->type == "module" || Trim(before).empty();
  const std::string_view indent = Trim(before).empty() ? before : "";
  const std::string text =
      same_prose ? std::string(donor.text) : ComposeDocstring(target, donor, indent);

  // There is no docstring yet, so insert one before the body's first statement.
  if (target.text.empty()) {
    return {first.begin, first.begin,
            starts_line ? fmt::format("{}\n{}", text, indent) : text + "; "};
  }
  if (!text.empty()) return {first.begin, first.end(), text};
  // The docstring must be removed. Put `pass` in its place if the body would be left empty, or if a
  // `;` or a comment comes before the next statement.
  const Node& second = first.parent->Part(1);
  if (!second.exists()) return {first.begin, first.end(), "pass"};
  const bool only_space = Trim(content.substr(first.end(), second.begin - first.end())).empty();
  return only_space ? TextEdit{first.begin, second.begin}
                    : TextEdit{first.begin, first.end(), "pass"};
}

}  // namespace faultline::runner::python
