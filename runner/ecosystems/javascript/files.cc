#include "runner/ecosystems/javascript/files.h"

#include "runner/ecosystems/javascript/tool_settings.h"

namespace faultline::runner::javascript {

const FileConventions& Files() {
  static const FileConventions kFiles = {
      .code_names = R"(.*\.[cm]?[jt]sx?)",
      .test_names = R"(.*([._-](test|cy|e2e|e2e-spec|test-d)|\.spec)\.[cm]?[jt]sx?)",
      .test_paths = R"((tests?|test-.*)\.[cm]?[jt]s)",
      .likely_test_names = R"(.*[Ss]pec\.[cm]?[jt]sx?)",
      .test_folder_names = R"(__(tests?|mocks|snapshots|fixtures)__|cypress|.*\.[jt]sx?-snapshots)",
      .test_setting_names = R"(\.mocharc\..*|karma\.conf\..*|setupTests\.[jt]sx?)"
                            R"(|(jest|vitest|playwright|cypress)\.(config|setup|workspace)\..*)",
      .autoloaded_paths = R"((.*/)?__mocks__/.*)",
      .shared_settings = {{"package.json", ReplacePackageJsonSettings}},
      .settings_program_names = R"(vite\.config\.[cm]?[jt]s)",
      .settings_program_content = R"(\btest['"]?\s*[:,]|vitest)",
      .manifest_names = R"(package(-lock)?\.json|pnpm-lock\.yaml|tsconfig\..*)",
      .build_paths = R"((.*/)?(npm-shrinkwrap\.json|pnpm-.*\.yaml|bun\.lockb|\.node-version)"
                     R"(|\.(npm|yarn|nvm|babel|swc)rc.*|[jt]sconfig.*\.json)"
                     R"(|(babel|vite|webpack|rollup|esbuild)\.config\..*))",
  };
  return kFiles;
}

}  // namespace faultline::runner::javascript
