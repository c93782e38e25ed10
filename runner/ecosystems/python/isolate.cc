// Isolates tests in a Python module. Statements that the named tests may use are kept, and other
// tests are removed. Every other statement becomes optional: it still runs, for its side effects,
// but an error in it no longer stops the module from loading.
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

// A statement that is kept only if one of the names that it binds is needed.
struct Statement {
  const Node* node;
  // A class member is listed as both "name" and ".name".
  Names names;
  bool in_class;
  bool is_kept = false;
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

// Returns true for a class that may inherit all of its tests.
bool LooksLikeATestClass(const Node& statement) {
  const Node& definition = DefinitionOf(statement);
  return IsClass(statement) && (Contains(definition.Field("name").text, "Test") ||
                                Contains(definition.Field("superclasses").text, "Test"));
}

// Returns true if Python or a test tool looks up this name implicitly.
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

// Returns a statement that runs `code` in the current scope and ignores any exception. It is one
// line plus `padding`, which holds the line ends that keep later line numbers unchanged.
std::string Optional(std::string_view code, std::string_view padding) {
  const std::string quoted = absl::StrReplaceAll(
      std::string(code), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\r", "\\r"}, {"\n", "\\n"}});
  return fmt::format(
      R"(exec("try: exec(*a)\nexcept Exception: pass", {{"a": ("{}", globals(), locals())}}{}))",
      quoted, padding);
}

// Decides which statements of a module to keep, remove or make optional.
class Isolator {
 public:
  Isolator(const Node& module, Names wanted)
      : named_anywhere_(NamesUsedBy(module)), needed_(wanted), suites_(std::move(wanted)) {
    // Iterate backwards, because a class can inherit only from classes above it.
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
  // Returns true for a class that contains a named test, or for a base of such a class.
  bool IsSuite(const Node& statement) const {
    return IsClass(statement) && suites_.contains(DefinitionOf(statement).Field("name").text);
  }

  // Returns true for a statement that must be kept although no test names it: a hook, an autouse
  // fixture, or a definition that nothing in the module refers to, which presumably exists for a
  // test tool, a base class or a side effect. Imports are excluded, because IsRequired decides
  // separately for each imported name.
  bool IsImplicit(const Statement& statement) const {
    const Node& node = *statement.node;
    if (IsTest(node) || LooksLikeATestClass(node) || !ImportedParts(node).empty()) return false;
    if (Contains(node.text, "autouse") || std::ranges::any_of(statement.names, IsHook)) return true;
    return !IsFixture(node) && !Intersect(statement.names, named_anywhere_);
  }

  // Marks as needed the names that a definition evaluates at load time, which excludes its body.
  void MarkHeaderNeeded(const Node& statement) {
    for (const Node* part : statement.children) {
      if (part->field == "definition") {
        MarkHeaderNeeded(*part);
      } else if (part->field != "body") {
        needed_.merge(NamesUsedBy(*part));
      }
    }
  }

  void Add(const Node& node, bool in_class) {
    if (IsSuite(node)) {
      MarkHeaderNeeded(node);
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
    if (in_class && !IsTest(node) && node.type != "expression_statement") MarkHeaderNeeded(node);
    statements_.push_back(std::move(statement));
  }

  static bool IsCuttable(const Node& member) {
    return IsTest(member) || member.type == "expression_statement" ||
           DefinitionOf(member).type == "function_definition";
  }

  // Keeps each statement that binds a needed name, and marks the names that it uses as needed too.
  // Returns true if it kept any new statement.
  bool KeepMore() {
    bool more = false;
    for (Statement& statement : statements_) {
      if (statement.is_kept || !Intersect(statement.names, needed_)) continue;
      statement.is_kept = more = true;
      needed_.merge(NamesUsedBy(*statement.node));
    }
    return more;
  }

  std::optional<std::string> Rewrite(const Statement& statement) const {
    const Node& node = *statement.node;
    if (!ImportedParts(node).empty()) return RewriteImport(node);
    if (statement.is_kept) return std::nullopt;
    if (IsTest(node)) return "pass" + LineEndsOf(node);
    // Keep a method as it is: it needs its class for `super()`, and its body runs only when called.
    if (statement.in_class && node.type != "expression_statement") return std::nullopt;
    return Optional(node.text, LineEndsOf(node));
  }

  bool IsRequired(const std::string& name) const {
    return needed_.contains(name) || IsHook(name) || !named_anywhere_.contains(name);
  }

  // Splits an import into one statement for each name, and makes the unneeded ones optional.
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

  // The names that any code in the module refers to.
  const Names named_anywhere_;
  // The names that the named tests and the kept statements use.
  Names needed_;
  // The names that IsSuite accepts.
  Names suites_;
  std::vector<Statement> statements_;
};

// Returns true if the statements define the test, or may do so by an import or a base class. `path`
// holds the names of the enclosing classes and then of the test.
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
    // Drop the bracketed suffix, which identifies one set of parameters.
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
