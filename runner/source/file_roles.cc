#include "runner/source/file_roles.h"

#include <re2/re2.h>

#include <algorithm>

#include "common/glob.h"
#include "runner/ecosystems/files.h"
#include "runner/source/contents.h"

namespace faultline::runner {
namespace {

std::string FolderOf(const std::string& path) {
  return path.substr(0, path.rfind('/') + 1);
}

std::string NameOf(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

}  // namespace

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
  // Some folders, such as Maven's src/main, hold only production code. The exception is a path
  // under a top-level test folder, such as tests/sample/src/main, which belongs to a sample project
  // that the tests use.
  if (IsAlwaysShipped(path) && !path.starts_with("test")) return false;

  std::string parent;
  for (std::size_t slash = path.find('/'); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    if (IsTestFolder(parent, path.substr(parent.size(), slash - parent.size()))) return true;
    parent = path.substr(0, slash + 1);
  }
  if (IsTestToolSetting(path) || IsTestHook(path)) return true;
  if (!IsNamedAsTest(path)) return false;

  // A package may ship a module that is named like a test.
  const std::string_view marker = PackageMarkerFor(path);
  if (marker.empty() || !files_.contains(parent + std::string(marker))) return true;
  ASSIGN_OR_RETURN(const std::string content, ContentOf(repository_, files_.at(path)));
  return DefinesTests(path, content);
}

bool FileRoles::IsTestFolder(const std::string& parent, const std::string& name) const {
  const std::string folder = parent + name + "/";
  // A package may ship a `test` subpackage of helpers, which contains no tests itself.
  if (name == "test" && IsPackage(parent) && IsPackage(folder)) {
    return HoldsTests(folder, /*at_any_depth=*/true);
  }
  if (IsNamedAsTestFolder(name)) return true;
  // These names have other uses too, so such a folder counts only if it contains tests.
  if (name == "spec" || name == "specs" || (parent.empty() && (name == "testing" || name == "t"))) {
    return HoldsTests(folder, /*at_any_depth=*/true);
  }
  // Such a folder holds test data if it is at the root or next to tests, and is not importable.
  if (name == "fixtures" || name == "snapshots" || name == "golden") {
    return !IsPackage(folder) && (parent.empty() || HoldsTests(parent, /*at_any_depth=*/false));
  }
  return false;
}

bool FileRoles::IsOther(const std::string& path) const {
  static const RE2 kNotice(
      R"((README|CHANGES|CHANGELOG|ChangeLog|HISTORY|NEWS|AUTHORS|CONTRIBUTORS|THANKS|TODO|COPYING)"
      R"(|LICEN[CS]E)|(?i:(readme|change(s|log)|history|news|release[_-]?notes|authors)"
      R"(|contribut(ors|ing)|licen[cs]e)([_-][\w.-]+)?\.(md|rst|txt|adoc)))",
      RE2::Latin1);
  static const RE2 kDocsFolder(
      R"((docs?|documentation|man|news|newsfragments|changes|changelogs?(\.d)?|releasenotes)"
      R"(|\.changeset)/)",
      RE2::Latin1);
  static const RE2 kProse(R"((?i).*\.(md|mdx|markdown|rst|adoc))", RE2::Latin1);
  static const RE2 kProgramData("(^|/)(templates?|prompts?|resources|assets|data)/", RE2::Latin1);

  if (IsCiSetting(path) || RE2::FullMatch(NameOf(path), kNotice)) return true;
  const std::string top = path.substr(0, path.find('/') + 1);
  // Code under docs/ is taken for an example. A folder with a name such as `news` or `changes` may
  // be part of the program, so code in it is source.
  if (RE2::FullMatch(top, kDocsFolder) && !IsPackage(top)) {
    return top.starts_with("doc") || !IsCode(path);
  }
  // A prose file in a folder such as `templates` may be read by the program, so it is source.
  return RE2::FullMatch(path, kProse) && !RE2::PartialMatch(path, kProgramData);
}

bool FileRoles::IsPackage(const std::string& folder) const {
  return std::ranges::any_of(PackageMarkers(), [&](std::string_view marker) {
    return files_.contains(folder + std::string(marker));
  });
}

bool FileRoles::HoldsTests(const std::string& folder, bool at_any_depth) const {
  for (auto file = files_.lower_bound(folder);
       file != files_.end() && file->first.starts_with(folder); ++file) {
    const std::string& path = file->first;
    const bool shows_tests = at_any_depth ? MarksOuterFoldersAsTests(path)
                                          : FolderOf(path) == folder && MarksOwnFolderAsTests(path);
    if (shows_tests) return true;
  }
  return false;
}

}  // namespace faultline::runner
