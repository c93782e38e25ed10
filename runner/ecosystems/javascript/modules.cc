#include "runner/ecosystems/javascript/modules.h"

#include "runner/tools/pattern.h"

namespace faultline::runner::javascript {

std::vector<std::string> RelativeImports(std::string_view source) {
  static const Pattern kRelativeImport(R"re((?:require\(|from )\s*['"](\.[^'"]*)['"])re");
  return kRelativeImport.FindAll(source);
}

std::optional<fs::path> ResolveModule(const TreeView& tree, const fs::path& importer,
                                      const std::string& specifier) {
  fs::path path = (importer.parent_path() / specifier).lexically_normal();
  if (tree.Read(path)) return path;
  // The specifier may omit the extension, or name a folder with an index file. TypeScript also
  // imports `x.ts` by the name of its compiled file, `x.js`.
  for (const fs::path& stem : {path, path / "index", fs::path(path).replace_extension()}) {
    for (const char* extension : {".js", ".ts", ".mjs", ".cjs", ".jsx", ".tsx"}) {
      if (fs::path file = stem.string() + extension; tree.Read(file)) return file;
    }
  }
  return std::nullopt;
}

}  // namespace faultline::runner::javascript
