// Finds the files that a run of `tsc` compiles.

#include <set>
#include <string>
#include <vector>

#include "runner/ecosystems/javascript/modules.h"
#include "runner/ecosystems/javascript/toolset.h"
#include "runner/tools/reachable_files.h"

namespace faultline::runner::javascript {
namespace {

constexpr std::size_t kMaxProjectEntries = 20'000;

bool IsTypeScriptFile(std::string_view path) {
  static const Pattern kExtension(R"(\.[cm]?tsx?$)");
  return kExtension.Find(path);
}

// Returns the tsconfig.json that the command selects, as the command would write its path.
fs::path ProjectFileOf(const CommandLine& command) {
  const std::string project = command.Value({"-p", "--project", "-b", "--build"}).value_or("");
  if (project.ends_with(".json")) return project;
  return fs::path(project.starts_with('-') ? "" : project) / "tsconfig.json";
}

// Returns every TypeScript file under the folder of the project file, ignoring its `include` and
// `exclude` lists. Like tsc, it looks for the project file in the folders above too.
std::vector<fs::path> ProjectSources(const TreeView& tree, const fs::path& project_file) {
  const std::optional<TreeView> project =
      tree.From(project_file.parent_path()).Nearest(project_file.filename().native());
  if (!project) return {};
  std::vector<fs::path> sources = project->ListRecursively(
      kMaxProjectEntries, [](std::string_view name) { return name != "node_modules"; });
  std::erase_if(sources, [](const fs::path& path) { return !IsTypeScriptFile(path.native()); });
  return sources;
}

std::vector<fs::path> ImportedTypeScriptFiles(const TreeView& tree, const fs::path& file) {
  std::vector<fs::path> imported;
  for (const std::string& specifier : RelativeImports(tree.Read(file).value_or(""))) {
    const std::optional<fs::path> module = ResolveModule(tree, file, specifier);
    if (module && IsTypeScriptFile(module->native())) imported.push_back(*module);
  }
  return imported;
}

}  // namespace

BuildStep ReadTypeScriptCompiler(const CommandLine& command) {
  BuildStep step;
  for (std::size_t index = 1; index < command.size(); ++index) {
    if (IsTypeScriptFile(command[index])) step.inputs.emplace_back(command[index]);
  }
  if (step.inputs.empty()) step.inputs.push_back(ProjectFileOf(command));
  return step;
}

std::set<fs::path> FindTypeScriptSources(const BuildStep& step, const TreeView& tree,
                                         std::string_view /*errors*/) {
  std::vector<fs::path> sources;
  for (const std::string& input : step.inputs) {
    if (!IsTypeScriptFile(input)) {
      sources = ProjectSources(tree, input);
    } else if (tree.Read(input)) {
      sources.push_back((tree.directory_inside() / input).lexically_normal());
    } else {
      // The input is not in the tree, so the test run generated it. A compile error may then be in
      // that generated code, so no file of the tree is returned to take the blame.
      return {};
    }
  }
  return FindReachableFiles(sources, kMaxModules, [&](const fs::path& file) {
    return ImportedTypeScriptFiles(tree, file);
  });
}

}  // namespace faultline::runner::javascript
