#include "runner/source/file_roles.h"

#include <re2/re2.h>

#include <algorithm>

#include "common/glob.h"
#include "common/text.h"
#include "runner/source/contents.h"

namespace faultline::runner {
namespace {

std::string FolderOf(const std::string& path) {
  return path.substr(0, path.rfind('/') + 1);
}

std::string NameOf(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

// Maven and Gradle ship all of this, whatever it is called.
bool IsInMainSourceSet(const std::string& path) {
  static const RE2 kMain("(^|/)src/main/(java|kotlin|scala|groovy|resources)/", RE2::Latin1);
  return RE2::PartialMatch(path, kMain);
}

bool IsNamedAsTest(const std::string& path) {
  static const RE2 kAnywhere(R"(conftest\.py|tests\.rs)"
                             R"(|test_.*\.(py|c|cc|cpp|cxx|sh|rb))"
                             R"(|.*_(test|tests|unittest)\.(py|go|rs|c|cc|cpp|cxx|sh|rb|exs|dart))"
                             R"(|.*[._-](test|cy|e2e|e2e-spec|test-d)\.[cm]?[jt]sx?)"
                             R"(|.*\.spec\.[cm]?[jt]sx?|.*_spec\.rb|.*[.-]test\.(c|cc|cpp|cxx|sh))"
                             R"(|.*[a-z0-9](Tests?|IT)\.(java|kt|scala|groovy|cs|php|swift|cc|cpp))"
                             R"(|.*\.(snap|golden|ambr|bats))",
                             RE2::Latin1);
  // Deeper down, these are as often a library's own means for its users' tests.
  static const RE2 kAtTheRoot(R"(tests?\.(py|sh|c|cc|cpp|[cm]?[jt]s)|test-.*\.(sh|[cm]?[jt]s))",
                              RE2::Latin1);
  return RE2::FullMatch(NameOf(path), kAnywhere) || RE2::FullMatch(path, kAtTheRoot) ||
         NameOf(path) == "tests.py";
}

bool IsNamedAsTestFolder(std::string_view name) {
  static const RE2 kName(
      "(?i:tests?|test[_-]?(data|suite|cases|fixtures|resources))"
      "|(?i:(unit|integration|functional|regression|acceptance|e2e)[_-]?tests?)"
      "|__(tests?|mocks|snapshots|fixtures)__|e2e|cypress"
      R"(|(android|common|jvm|js)Test|.*\.(Unit|Integration)?Tests|.*\.[jt]sx?-snapshots)",
      RE2::Latin1);
  return RE2::FullMatch(name, kName);
}

}  // namespace

bool IsTestToolSetting(const std::string& path) {
  static const RE2 kName(
      R"(\.?pytest\.(ini|toml)|\.mocharc\..*|karma\.conf\..*|setupTests\.[jt]sx?)"
      R"(|(jest|vitest|playwright|cypress)\.(config|setup|workspace)\..*)",
      RE2::Latin1);
  return RE2::FullMatch(NameOf(path), kName);
}

bool LooksLikeTest(const std::string& path) {
  return IsNamedAsTest(path) ||
         std::ranges::any_of(Split(FolderOf(path), '/'), IsNamedAsTestFolder);
}

absl::StatusOr<FileRole> FileRoles::Of(const std::string& path) const {
  ASSIGN_OR_RETURN(const bool is_test, IsTest(path));
  if (is_test) return FileRole::kTest;
  return IsOther(path) ? FileRole::kOther : FileRole::kSource;
}

absl::StatusOr<bool> FileRoles::IsTest(const std::string& path) const {
  if (!test_globs_.empty()) {
    return std::ranges::any_of(test_globs_,
                               [&](const std::string& glob) { return MatchesGlob(glob, path); });
  }
  if (IsInMainSourceSet(path) && !path.starts_with("test")) return false;

  std::string parent;
  for (std::size_t slash = path.find('/'); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    if (IsTestFolder(parent, path.substr(parent.size(), slash - parent.size()))) return true;
    parent = path.substr(0, slash + 1);
  }
  if (IsTestToolSetting(path) || NameOf(path) == "conftest.py") return true;
  if (!IsNamedAsTest(path)) return false;
  if (!path.ends_with(".py") || !IsPythonPackage(parent)) return true;

  // A package may ship a `test_utils.py` or an `ab_test.py`.
  static const RE2 kTestCase(
      R"((?m)^\s*(async\s+)?def\s+(test|load_tests)|^class\s.*\(.*Test(Case|s)\b)", RE2::Latin1);
  static const RE2 kCheck("assert|raises|pytest|unittest|doctest|TestCase", RE2::Latin1);
  ASSIGN_OR_RETURN(const std::string content, ContentOf(repository_, files_.at(path)));
  return RE2::PartialMatch(content, kTestCase) && RE2::PartialMatch(content, kCheck);
}

bool FileRoles::IsTestFolder(const std::string& parent, const std::string& name) const {
  const std::string folder = parent + name + "/";
  // A package may ship a `test` package of helpers, which has no tests itself.
  if (name == "test" && IsPythonPackage(parent) && IsPythonPackage(folder)) {
    return HoldsTests(folder, /*at_any_depth=*/true);
  }
  if (IsNamedAsTestFolder(name)) return true;
  if (name == "spec" || name == "specs" || (parent.empty() && (name == "testing" || name == "t"))) {
    return HoldsTests(folder, /*at_any_depth=*/true);
  }
  if (name == "fixtures" || name == "snapshots" || name == "golden") {
    return !IsPythonPackage(folder) &&
           (parent.empty() || HoldsTests(parent, /*at_any_depth=*/false));
  }
  return false;
}

bool FileRoles::IsOther(const std::string& path) const {
  static const RE2 kCi(
      R"(\.(github|gitlab|circleci|ci|buildkite|devcontainer)/.*|Jenkinsfile|tox\.ini|noxfile\.py)"
      R"(|\.?(gitlab-ci|travis|appveyor|cirrus|drone|azure-pipelines|bitbucket-pipelines|codecov)"
      R"(|pre-commit-config|readthedocs|mkdocs)\.ya?ml|\.(gitignore|editorconfig|mailmap))",
      RE2::Latin1);
  static const RE2 kNotice(
      R"((README|CHANGES|CHANGELOG|ChangeLog|HISTORY|NEWS|AUTHORS|CONTRIBUTORS|THANKS|TODO|COPYING)"
      R"(|LICEN[CS]E)|(?i:(readme|change(s|log)|history|news|release[_-]?notes|authors)"
      R"(|contribut(ors|ing)|licen[cs]e)([_-][\w.-]+)?\.(md|rst|txt|adoc)))",
      RE2::Latin1);
  static const RE2 kDocsFolder(
      R"((docs?|documentation|man|news|newsfragments|changes|changelogs?(\.d)?|releasenotes)"
      R"(|\.changeset)/)",
      RE2::Latin1);
  static const RE2 kCode(R"(.*\.(py|[cm]?[jt]sx?|go|rs|java|kt|rb|c|cc|cpp|h|hpp))", RE2::Latin1);
  static const RE2 kProse(R"((?i).*\.(md|mdx|markdown|rst|adoc))", RE2::Latin1);
  static const RE2 kProgramData("(^|/)(templates?|prompts?|resources|assets|data)/", RE2::Latin1);

  if (RE2::FullMatch(path, kCi) || RE2::FullMatch(NameOf(path), kNotice)) return true;
  const std::string top = path.substr(0, path.find('/') + 1);
  if (RE2::FullMatch(top, kDocsFolder) && !IsPythonPackage(top)) {
    return top.starts_with("doc") || !RE2::FullMatch(path, kCode);
  }
  return RE2::FullMatch(path, kProse) && !RE2::PartialMatch(path, kProgramData);
}

bool FileRoles::IsPythonPackage(const std::string& folder) const {
  return files_.contains(folder + "__init__.py");
}

bool FileRoles::HoldsTests(const std::string& folder, bool at_any_depth) const {
  static const RE2 kJasmineSpec(R"(.*[Ss]pec\.[cm]?[jt]sx?)", RE2::Latin1);
  for (auto file = files_.lower_bound(folder);
       file != files_.end() && file->first.starts_with(folder); ++file) {
    const std::string& path = file->first;
    if (!at_any_depth && FolderOf(path) != folder) continue;
    // Go's tests lie beside the source that they test, so they say nothing of the folder.
    if (at_any_depth && path.ends_with(".go")) continue;
    if (IsNamedAsTest(path) || RE2::FullMatch(path, kJasmineSpec)) return true;
  }
  return false;
}

}  // namespace faultline::runner
