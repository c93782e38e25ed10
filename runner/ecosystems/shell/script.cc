#include "runner/ecosystems/shell/script.h"

#include <optional>
#include <set>

#include "common/one_of.h"
#include "common/text.h"
#include "runner/tools/pattern.h"
#include "runner/tools/reachable_files.h"

namespace faultline::runner::shell {
namespace {

constexpr std::size_t kMaxLoadedScripts = 200;
constexpr std::size_t kMaxEntriesListed = 2000;

bool HasScriptExtension(const fs::path& path) {
  return IsOneOf(path.extension().native(), {".sh", ".bash", ".zsh", ".ksh", ".bats"});
}

std::string WithDollarsInArithmetic(const std::string& line) {
  static const Pattern kArithmetic(R"(^(.*?\(\()(.*?)(\)\).*)$)");
  static const Pattern kOperand(R"((^|[^\w$#{])([A-Za-z_]\w*))");
  static const Pattern kAssignedOperand(R"(\$(\w+)\s*(?:[-+*/]?=([^=])|\+\+|--))");
  std::string before;
  std::string expression;
  std::string after;
  if (!kArithmetic.Find(line, before, expression, after)) return line;
  expression = kOperand.ReplaceAll(expression, R"(\1$\2)");
  return before + kAssignedOperand.ReplaceAll(expression, R"( \1=\2)") + after;
}

// Resolves the operand of a `source` command. Only the text after its last expansion is known, such
// as `lib.sh` in `$DIR/lib.sh`. That text is looked up in the working directory, then in the folder
// of `loader` (the script with the command) and each folder above it.
std::optional<fs::path> ResolveLoad(const TreeView& tree, const fs::path& loader,
                                    const std::string& operand) {
  static const Pattern kUnknownPart(R"(["']|^.*(\$\w+|[)}`])["']?/?)");
  const std::string known = kUnknownPart.ReplaceAll(operand, "");
  std::vector<fs::path> folders = {tree.directory_inside()};
  for (fs::path folder = loader; folder.has_relative_path() && folder != tree.root_inside();) {
    folder = folders.emplace_back(folder.parent_path());
  }
  for (const fs::path& folder : folders) {
    // bats's `load` adds the extension.
    for (const std::string& name : {known, known + ".bash"}) {
      if (tree.Read(folder / name)) return (folder / name).lexically_normal();
    }
  }
  return std::nullopt;
}

// Adds the tree's scripts, shallowest first. Skips bats files, which are never loaded.
void AddAllScripts(const TreeView& tree, std::set<fs::path>& scripts) {
  for (const fs::path& path : tree.From(tree.root_inside()).ListRecursively(kMaxEntriesListed)) {
    if (scripts.size() >= kMaxLoadedScripts) return;
    if (HasScriptExtension(path) && path.extension() != ".bats") scripts.insert(path);
  }
}

}  // namespace

bool IsScript(const fs::path& path, std::string_view content) {
  static const Pattern kInterpreter(R"(^#!.*\b((ba|da|a|k|z)?sh|bats)\b)");
  return HasScriptExtension(path) || kInterpreter.Find(content);
}

bool RunsAString(std::string_view line) {
  static const Pattern kRunner(R"(sh -\w*c\b|\beval\b)");
  return kRunner.Find(line);
}

std::vector<std::string> CodeLines(std::string_view content) {
  static const Pattern kEscapeOrComment(R"(\\.|(^|\s)#.*)");
  static const Pattern kLiteralDocument(R"(<<-?\s*['"\\](\w+))");
  static const Pattern kLiteralExpansion(R"(('[^'$]*')|'[^']*')");
  std::vector<std::string> lines;
  std::string document_end;
  for (const std::string_view text : Lines(content)) {
    std::string& line = lines.emplace_back();
    if (!document_end.empty()) {
      if (Trim(text) == document_end) document_end.clear();
      continue;
    }
    // `<<<` starts a here-string, which has no further lines.
    if (!Contains(text, "<<<")) kLiteralDocument.Find(text, document_end);
    line = kEscapeOrComment.ReplaceAll(std::string(text), "");
    if (!RunsAString(line)) line = kLiteralExpansion.ReplaceAll(line, R"(\1)");
    line = WithDollarsInArithmetic(line);
  }
  return lines;
}

std::vector<std::string> LoadedScripts(const TreeView& tree, const fs::path& script) {
  static const Pattern kLoad(R"((?:^|[;{(&|'"]|\b(?:then|do|else|run)\s)\s*(?:\.|source|load)\s+)"
                             R"(((?:\$\(.*\)|`.*`|[^\s;&|)])+))");
  static const Pattern kEvaluation(R"(\beval\s.*\$\()");
  bool is_computed = false;
  const auto find_loads = [&](const fs::path& loader) {
    std::vector<fs::path> loads;
    for (const std::string& line : CodeLines(tree.Read(loader).value_or(""))) {
      is_computed |= kEvaluation.Find(line);
      for (const std::string& operand : kLoad.FindAll(line)) {
        const std::optional<fs::path> next = ResolveLoad(tree, loader, operand);
        is_computed |= !next && Contains(operand, "$");
        if (next) loads.push_back(*next);
      }
    }
    return loads;
  };
  std::set<fs::path> loaded = FindReachableFiles({script}, kMaxLoadedScripts, find_loads);
  if (is_computed) AddAllScripts(tree, loaded);
  loaded.erase(script);

  std::vector<std::string> contents;
  contents.reserve(loaded.size());
  for (const fs::path& path : loaded) contents.push_back(tree.Read(path).value_or(""));
  return contents;
}

}  // namespace faultline::runner::shell
