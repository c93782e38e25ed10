// Each statement of the module, and of the classes around the named tests, meets one of three
// fates. What the tests may use stays as it is. Other tests go. The rest becomes optional: it still
// runs, so that any side effect is kept, but its failure no longer stops the module from loading.
#include "runner/ecosystems/python/isolate.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/text.h"
#include "runner/ecosystems/python/names.h"
#include "runner/syntax/text_edits.h"

namespace faultline::runner::python {
namespace {

// A statement that stays only if one of its names is needed.
struct Statement {
  const Node* node;
  // A member of a class goes by both "name" and ".name".
  Names names;
  bool in_class;
  bool stays = false;
};

bool IsClass(const Node& statement) {
  return DefinitionOf(statement).type == "class_definition";
}

std::vector<const Node*> MembersOf(const Node& statement) {
  return DefinitionOf(statement).Field("body").Parts();
}

bool IsTest(const Node& statement) {
  return IsTestFunction(statement) ||
         (IsClass(statement) && std::ranges::any_of(MembersOf(statement), [](const Node* member) {
            return IsTest(*member);
          }));
}

// A class that inherits all of its tests.
bool LooksLikeATestClass(const Node& statement) {
  const Node& definition = DefinitionOf(statement);
  return IsClass(statement) && (Contains(definition.Field("name").text, "Test") ||
                                Contains(definition.Field("superclasses").text, "Test"));
}

// Whether Python or a test tool looks for this name.
bool IsHook(std::string_view name) {
  return name.starts_with("__") || name.starts_with("pytest_") || name == "pytestmark" ||
         IsOneOf(name,
                 {"load_tests", "setUpModule", "tearDownModule", "setUpClass", "tearDownClass",
                  "setUp", "tearDown", "asyncSetUp", "asyncTearDown", "setup", "teardown",
                  "setup_module", "teardown_module", "setup_function", "teardown_function",
                  "setup_class", "teardown_class", "setup_method", "teardown_method"});
}

bool Intersect(const Names& few, const Names& many) {
  return std::ranges::any_of(few, [&](const std::string& name) { return many.contains(name); });
}

std::string LineEndsOf(const Node& node) {
  std::string line_ends(std::ranges::count(node.text, '\n'), '\n');
  return line_ends;
}

// A simple statement that runs the code in the present scope and ignores its failure.
std::string Optional(std::string_view code, std::string_view padding) {
  const std::string quoted = absl::StrReplaceAll(
      std::string(code), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\r", "\\r"}, {"\n", "\\n"}});
  return fmt::format(
      R"(exec("try: exec(*a)\nexcept Exception: pass", {{"a": ("{}", globals(), locals())}}{}))",
      quoted, padding);
}

class Isolator {
 public:
  Isolator(const Node& module, Names wanted)
      : named_anywhere_(NamesUsedBy(module)), needed_(wanted), suites_(std::move(wanted)) {
    // A class can inherit only from those above it.
    const std::vector<const Node*> statements = module.Parts();
    std::for_each(statements.rbegin(), statements.rend(), [this](const Node* statement) {
      if (IsSuite(*statement)) {
        suites_.merge(NamesUsedBy(DefinitionOf(*statement).Field("superclasses")));
      }
    });
    for (const Node* statement : statements) Add(*statement, /*in_class=*/false);
  }

  std::vector<TextEdit> Edits() {
    while (KeepMore()) {
    }
    std::vector<TextEdit> edits;
    for (const Statement& statement : statements_) {
      if (std::optional<std::string> text = Rewrite(statement)) {
        edits.push_back({statement.node->begin, statement.node->end(), *std::move(text)});
      }
    }
    return edits;
  }

 private:
  // A class around a named test, or one of its bases.
  bool IsSuite(const Node& statement) const {
    return IsClass(statement) && suites_.contains(DefinitionOf(statement).Field("name").text);
  }

  // What nothing in the module names is there for a test tool, a base class or its side effect.
  // IsRequired asks the same of an import, name by name.
  bool IsImplicit(const Statement& statement) const {
    const Node& node = *statement.node;
    if (IsTest(node) || LooksLikeATestClass(node) || !ImportedParts(node).empty()) return false;
    if (Contains(node.text, "autouse") || std::ranges::any_of(statement.names, IsHook)) return true;
    return !IsFixture(node) && !Intersect(statement.names, named_anywhere_);
  }

  // Needs what the definition evaluates as it loads: all but its body.
  void NeedHeader(const Node& statement) {
    for (const Node* part : statement.children) {
      if (part->field == "definition") {
        NeedHeader(*part);
      } else if (part->field != "body") {
        needed_.merge(NamesUsedBy(*part));
      }
    }
  }

  void Add(const Node& node, bool in_class) {
    if (IsSuite(node)) {
      NeedHeader(node);
      for (const Node* member : MembersOf(node)) Add(*member, /*in_class=*/true);
      return;
    }
    Statement statement = {&node, NamesBoundBy(node), in_class};
    if (in_class) {
      for (const std::string& name : NamesBoundBy(node)) statement.names.insert("." + name);
    }
    if (statement.names.empty() || IsImplicit(statement) || (in_class && !IsCuttable(node))) {
      needed_.merge(NamesUsedBy(node));
      return;
    }
    if (in_class && !IsTest(node) && node.type != "expression_statement") NeedHeader(node);
    statements_.push_back(std::move(statement));
  }

  static bool IsCuttable(const Node& member) {
    return IsTest(member) || member.type == "expression_statement" ||
           DefinitionOf(member).type == "function_definition";
  }

  bool KeepMore() {
    bool more = false;
    for (Statement& statement : statements_) {
      if (statement.stays || !Intersect(statement.names, needed_)) continue;
      statement.stays = more = true;
      needed_.merge(NamesUsedBy(*statement.node));
    }
    return more;
  }

  std::optional<std::string> Rewrite(const Statement& statement) const {
    const Node& node = *statement.node;
    if (!ImportedParts(node).empty()) return RewriteImport(node);
    if (statement.stays) return std::nullopt;
    if (IsTest(node)) return "pass" + LineEndsOf(node);
    // A method needs its class for `super()`, and its body does no harm until it is called.
    if (statement.in_class && node.type != "expression_statement") return std::nullopt;
    return Optional(node.text, LineEndsOf(node));
  }

  bool IsRequired(const std::string& name) const {
    return needed_.contains(name) || IsHook(name) || !named_anywhere_.contains(name);
  }

  // Imports name by name, in the same order.
  std::optional<std::string> RewriteImport(const Node& node) const {
    const Node& module = node.Field("module_name");
    const std::string from = module.exists() ? fmt::format("from {} ", module.text) : "";
    std::vector<std::string> imports;
    bool changed = false;
    for (const Node* part : ImportedParts(node)) {
      const std::string name = NameImportedBy(*part);
      const std::string import = fmt::format("{}import {}", from, part->text);
      const bool is_submodule = part->type == "dotted_name" && part->Parts().size() > 1;
      if (IsRequired(name) &&
          (!is_submodule || IsRequired(fmt::format(".{}", part->Parts().back()->text)))) {
        imports.push_back(import);
        continue;
      }
      if (IsRequired(name)) imports.push_back("import " + name);
      imports.push_back(Optional(import, std::exchange(changed, true) ? "" : LineEndsOf(node)));
    }
    if (!changed) return std::nullopt;
    return fmt::format("{}", fmt::join(imports, "; "));
  }

  const Names named_anywhere_;
  Names needed_;
  Names suites_;
  std::vector<Statement> statements_;
};

// Whether the statements define the test, or may: by an import, or in a base class.
bool MayDefine(const std::vector<const Node*>& statements, std::span<const std::string> path) {
  return std::ranges::any_of(statements, [&](const Node* statement) {
    if (!NamesBoundBy(*statement).contains(path.front())) return false;
    return path.size() == 1 || !IsClass(*statement) ||
           DefinitionOf(*statement).Field("superclasses").exists() ||
           MayDefine(MembersOf(*statement), path.subspan(1));
  });
}

}  // namespace

absl::StatusOr<std::string> IsolateTests(Grammar grammar, std::string_view content,
                                         const std::vector<std::string>& tests) {
  const std::optional<SyntaxTree> tree = SyntaxTree::Parse(grammar, content);
  if (!tree || tree->root().broken) return BadInput("it cannot be parsed");

  Names wanted;
  for (const std::string& test : tests) {
    // What follows a bracket names one set of parameters.
    const std::vector<std::string> path = absl::StrSplit(test.substr(0, test.find('[')), "::");
    if (!MayDefine(tree->root().Parts(), path)) {
      return BadInput("it does not define the test {}", test);
    }
    wanted.insert(path.begin(), path.end());
  }
  if (wanted.empty()) return BadInput("no test is named to be kept");
  return ApplyTextEdits(content, Isolator(tree->root(), std::move(wanted)).Edits());
}

}  // namespace faultline::runner::python
