// Detects a shell test's use of an undefined variable or function. An unset variable expands to
// nothing, and a test may hide the error "not found". The test then fails on an ordinary assertion,
// and only its source shows why.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/text.h"
#include "runner/ecosystems/shell/extra_arguments.h"
#include "runner/ecosystems/shell/failing_code.h"
#include "runner/ecosystems/shell/script.h"
#include "runner/ecosystems/shell/toolset.h"

namespace faultline::runner::shell {
namespace {

using Names = std::set<std::string>;

// Returns true for variables that the shell, bats, awk or the usual environment sets.
bool IsPresetVariable(std::string_view name) {
  static const Pattern kPreset(
      "^((BASH|BATS|SHUNIT|ZSH|LC|XDG|FAULTLINE)_.*|_|BASH|BASHPID|CC|CI|COLUMNS|EPOCH.*|E?UID|"
      "FUNCNAME|HOME|HOSTNAME|IFS|LANG|LINENO|LOGNAME|MAKE|NF|OLDPWD|OPTARG|OPTIND|OSTYPE|PATH|"
      "PIPESTATUS|PPID|PWD|RANDOM|REPLY|SECONDS|SHELL|SHLVL|TERM|TMPDIR|TZ|USER|"
      "lines|output|status|stderr|stderr_lines)$");
  return kPreset.Find(name);
}

// Returns true for commands that the shell, bats or a common assertion library provides.
bool IsBuiltInCommand(std::string_view name) {
  static const Pattern kBuiltIn(
      "^(alias|break|builtin|case|cd|command|continue|declare|do|done|echo|elif|else|esac|eval|"
      "exec|exit|export|false|fi|for|function|getopts|hash|if|kill|let|local|mapfile|popd|printf|"
      "pushd|pwd|read|readarray|readonly|return|set|shift|shopt|source|test|then|time|trap|true|"
      "type|typeset|ulimit|umask|unalias|unset|until|wait|while|"
      "load|run|skip|fail|(assert|refute|bats_).*)$");
  return kBuiltIn.Find(name);
}

void Insert(const std::vector<std::string>& names, Names& into) {
  into.insert(names.begin(), names.end());
}

// Adds the variables that the script sets and the functions that it defines.
void AddDefinedNames(std::string_view script, Names& names) {
  static const Pattern kString(R"("[^"]*")");
  static const Pattern kDefinitions[] = {
      Pattern(R"((?:^|[\s;({&|'"])(\w+)(?:\[[^\]]*\])?\+?=)"), Pattern(R"(\$\{(\w+):?=)"),
      Pattern(R"(([\w:.-]+)\s*\(\))"),
      Pattern(R"(\b(?:function|for|select|printf -v)\s+([\w:.-]+))")};
  static const Pattern kDeclaration(
      R"(\b(?:read|readarray|mapfile|getopts|local|export|unset|declare -[^fF]\w*)\s([^;&|<]*))");
  static const Pattern kOperand(R"((?:^|\s)(\w+))");
  for (std::string& line : CodeLines(script)) {
    if (!RunsAString(line)) line = kString.ReplaceAll(line, "\"\"");
    for (const Pattern& definition : kDefinitions) Insert(definition.FindAll(line), names);
    for (const std::string& operands : kDeclaration.FindAll(line)) {
      Insert(kOperand.FindAll(operands), names);
    }
  }
}

// Returns the names that are defined for the test. A variable that a loaded script only reads is
// included, because the script expects it from the environment.
Names KnownNames(const FailureSite& failure, const TreeView& tree, std::string_view test,
                 const std::vector<std::string>& loaded) {
  static const Pattern kExpansion(R"(\$\{?(\w+))");
  Names known;
  AddDefinedNames(test, known);
  for (const std::string& script : loaded) {
    AddDefinedNames(script, known);
    for (const std::string& line : CodeLines(script)) Insert(kExpansion.FindAll(line), known);
  }
  const fs::path folder = (tree.root_inside() / failure.location.path).parent_path();
  for (const fs::path& exporter : {folder / "setup_suite.bash", fs::path("Makefile")}) {
    AddDefinedNames(tree.Read(exporter).value_or(""), known);
  }
  for (const TracedProgram& program : failure.programs) known.insert(program.path.filename());
  return known;
}

// Returns the commands in the line whose "not found" error would not appear in the output.
std::vector<std::string> SilencedCommands(const std::string& line) {
  static const Pattern kProbe(
      R"(\b(?:run(?:\s+[-!]\S*)*|type(?:\s+-t)?|command\s+-v|(?:declare|typeset)\s+-[fF]))"
      R"(\s+([A-Za-z_][\w:.-]*)(?:$|[\s;)]))");
  static const Pattern kRedirected(
      R"((?:^|[;(`&|!]|\{\s)\s*([A-Za-z_][\w:.-]*)(?:\s[^;(`&|]*)?\s[2&]>)");
  static const Pattern kKeyword(R"(\b(?:if|elif|while|until|then|do)\s)");
  static const Pattern kText(R"("[^"$`]*"|'[^']*')");
  const std::string commands = kKeyword.ReplaceAll(kText.ReplaceAll(line, "''"), "; ");
  std::vector<std::string> names = kProbe.FindAll(commands);
  for (std::string& name : kRedirected.FindAll(commands)) names.push_back(std::move(name));
  std::erase_if(names, IsBuiltInCommand);
  return names;
}

// Returns the names that `code` uses, most likely cause of the failure first. A variable with a
// default, as in `${RATE:-1}`, is usually an optional setting. It is returned only from the first
// line of `code`, and only if that line is known to have failed.
std::vector<std::string> UsedNames(const std::vector<std::string>& code, bool first_line_failed) {
  static const Pattern kVariable(R"(\$(?:\{#?)?([A-Za-z_]\w*))");
  static const Pattern kVariableWithDefault(R"(\$\{\w+:?[-+=])");
  std::vector<std::string> names;
  for (const std::string& line : code) {
    for (std::string& name : kVariable.FindAll(kVariableWithDefault.ReplaceAll(line, ""))) {
      names.push_back(std::move(name));
    }
    for (std::string& name : SilencedCommands(line)) names.push_back(std::move(name));
  }
  if (first_line_failed && !code.empty()) {
    for (std::string& name : kVariable.FindAll(code.front())) names.push_back(std::move(name));
  }
  std::erase_if(names, IsPresetVariable);
  return names;
}

}  // namespace

std::optional<MissingName> FindUndefinedName(const FailureSite& failure, const TreeView& tree) {
  const fs::path path = tree.root_inside() / failure.location.path;
  const std::string test = tree.Read(path).value_or("");
  if (!IsScript(path, test)) return std::nullopt;
  // A test can use the project's names only through the scripts that it loads.
  const std::vector<std::string> loaded = LoadedScripts(tree, path);
  if (loaded.empty()) return std::nullopt;

  const Names known = KnownNames(failure, tree, test, loaded);
  const std::vector<std::string> code = FailingCode(failure, test);
  // A failure that comes only from using a name that the fix adds shows a new feature, not a bug.
  // This search is a guess, so it reports the most cautious kind, MISSING_MEMBER. A failure of that
  // kind is dismissed only if the fix is seen to add the name, and otherwise counts as a bug.
  for (const std::string& name : UsedNames(code, failure.location.line > 0)) {
    if (!known.contains(name)) return MissingName{v1::Symptom::MISSING_MEMBER, name};
  }
  if (const std::optional<std::string> parameter = FindUnreadParameter(code, loaded)) {
    return MissingName{v1::Symptom::MISSING_MEMBER, *parameter};
  }
  return std::nullopt;
}

}  // namespace faultline::runner::shell
