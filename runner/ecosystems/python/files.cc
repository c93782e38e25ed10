#include "runner/ecosystems/python/files.h"

#include <re2/re2.h>
#include "runner/ecosystems/python/tool_settings.h"

namespace faultline::runner::python {
namespace {

bool DefinesTests(std::string_view content) {
  static const RE2 kTestCase(
      R"((?m)^\s*(async\s+)?def\s+(test|load_tests)|^class\s.*\(.*Test(Case|s)\b)", RE2::Latin1);
  static const RE2 kCheck("assert|raises|pytest|unittest|doctest|TestCase", RE2::Latin1);
  return RE2::PartialMatch(content, kTestCase) && RE2::PartialMatch(content, kCheck);
}

}  // namespace

const FileConventions& Files() {
  static const FileConventions kFiles = {
      .code_names = R"(.*\.py)",
      .test_names = R"((conftest|tests|test_.*|.*_(test|tests|unittest))\.py|.*\.ambr)",
      .test_paths = R"(test\.py)",
      .test_setting_names = R"(\.?pytest\.(ini|toml))",
      .test_hook_names = R"(conftest\.py)",
      // A top-level module named pytest or unittest would be imported in place of the real one.
      .autoloaded_paths =
          R"((.*/)?((site|user)customize\.py|tox\.ini)|(pytest|unittest)(\.py|/.*))",
      .shared_settings = {{"pyproject.toml", ReplacePyprojectSettings},
                          {"setup.cfg", ReplaceSetupCfgSettings}},
      .manifest_names = R"(pyproject\.toml|setup\.(py|cfg))",
      .build_paths = R"((.*/)?(.*(requirements|constraints).*\.(txt|in)|Pipfile)"
                     R"(|\.python-version|environment\.ya?ml))",
      .ci_paths = R"(tox\.ini|noxfile\.py)",
      .package_marker = "__init__.py",
      .defines_tests = DefinesTests,
  };
  return kFiles;
}

}  // namespace faultline::runner::python
