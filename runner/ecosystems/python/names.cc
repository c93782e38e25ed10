#include "runner/ecosystems/python/names.h"

#include <fmt/core.h>

#include "common/text.h"

namespace faultline::runner::python {
namespace {

bool IsImport(const Node& node) {
  return node.Is({"import_statement", "import_from_statement"});
}

// Adds the identifiers that are read. These are not: imported names, the target of an assignment,
// and the `name` of a definition or of a keyword argument.
void AddUses(const Node& node, Names& names) {
  if (IsImport(node)) return;
  if (node.type != "identifier") {
    for (const Node* child : node.children) AddUses(*child, names);
  } else if (node.field == "attribute") {
    names.insert(fmt::format(".{}", node.text));
  } else if (node.field == "name") {
    if (node.parent->type.ends_with("parameter")) names.emplace(node.text);
  } else if (node.field != "left" || node.parent->type != "assignment") {
    names.emplace(node.text);
  }
}

// AddTargets, AddAssigned and AddBindings add the names that a node binds to `names`. They return
// false if the node may do more than bind names.

bool AddTargets(const Node& target, Names& names) {
  if (target.type == "identifier") {
    names.emplace(target.text);
    return true;
  }
  return target.type.find("pattern") != std::string_view::npos &&
         std::ranges::all_of(target.Parts(),
                             [&](const Node* part) { return AddTargets(*part, names); });
}

bool AddAssigned(const Node& assignment, Names& names) {
  const Node& value = assignment.Field("right");
  return AddTargets(assignment.Field("left"), names) &&
         (value.type != "assignment" || AddAssigned(value, names));
}

bool AddBindings(const Node& node, Names& names) {
  if (const Node& definition = DefinitionOf(node); definition.type.ends_with("_definition")) {
    names.emplace(definition.Field("name").text);
    return true;
  }
  if (IsImport(node)) {
    for (const Node* part : ImportedParts(node)) names.insert(NameImportedBy(*part));
    return !node.Child("wildcard_import").exists();
  }
  if (node.type == "expression_statement") {
    return node.Part(0).type == "assignment" && AddAssigned(node.Part(0), names);
  }
  if (node.Is({"if_statement", "try_statement", "block"}) || node.type.ends_with("_clause")) {
    return std::ranges::all_of(node.Parts(), [&](const Node* part) {
      const bool is_condition =
          node.type != "block" && part->type != "block" && !part->type.ends_with("_clause");
      return is_condition || AddBindings(*part, names);
    });
  }
  return node.type == "pass_statement";
}

}  // namespace

Names NamesUsedBy(const Node& node) {
  Names names;
  AddUses(node, names);
  return names;
}

Names NamesBoundBy(const Node& statement) {
  Names names;
  return AddBindings(statement, names) ? names : Names();
}

std::string NameImportedBy(const Node& part) {
  return std::string(part.type == "aliased_import" ? part.Field("alias").text : part.Part(0).text);
}

std::vector<const Node*> ImportedParts(const Node& statement) {
  if (!IsImport(statement)) return {};
  std::vector<const Node*> parts = statement.children;
  std::erase_if(parts, [](const Node* part) { return part->field != "name"; });
  return parts;
}

const Node& DefinitionOf(const Node& statement) {
  return statement.type == "decorated_definition" ? statement.Field("definition") : statement;
}

bool IsFixture(const Node& statement) {
  return std::ranges::any_of(statement.children, [](const Node* child) {
    return child->type == "decorator" &&
           Trim(child->text.substr(0, child->text.find_first_of("(#"))).ends_with("fixture");
  });
}

bool IsTestFunction(const Node& statement) {
  const Node& definition = DefinitionOf(statement);
  return definition.type == "function_definition" &&
         definition.Field("name").text.starts_with("test") && !IsFixture(statement);
}

}  // namespace faultline::runner::python
