#include "runner/source/proposal.h"

#include <re2/re2.h>

#include <algorithm>

#include "common/glob.h"
#include "common/messages.h"
#include "runner/settings/settings.h"
#include "runner/source/contents.h"
#include "runner/source/file_roles.h"
#include "runner/source/tool_settings.h"
#include "runner/syntax/inline_tests.h"

namespace faultline::runner {
namespace {

bool IsBuildFile(const std::string& path, const git::Change& change, const v1::Project& project) {
  static const RE2 kName(
      R"((.*/)?(faultline\.toml|\.gitmodules|Dockerfile|\.tool-versions|\.(python|node)-version)"
      R"(|.*(requirements|constraints).*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|Pipfile)"
      R"(|environment\.ya?ml|.*\.lock|package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-.*\.yaml)"
      R"(|bun\.lockb|\.(npm|yarn|nvm|babel|swc)rc.*|[jt]sconfig.*\.json)"
      R"(|(babel|vite|webpack|rollup|esbuild)\.config\..*|go\.(mod|sum|work))"
      R"(|Cargo\.toml|build\.rs|rust-toolchain.*|\.cargo/config.*)"
      R"(|CMake(Lists\.txt|Presets\.json)|.*\.(cmake|mk|bzl|bazel)|(GNUm|[Mm])akefile.*)"
      R"(|meson\.build|configure(\.ac)?|BUILD|WORKSPACE|conanfile\..*|vcpkg\.json)"
      R"(|pom\.xml|.*\.gradle(\.kts)?|gradle\.properties|libs\.versions\.toml|build\.sbt)"
      R"(|Gemfile|.*\.(gemspec|csproj)|composer\.json|mix\.exs))"
      R"(|(.*/)?(_?vendor|third[_-]party)/.*)",
      RE2::Latin1);
  const auto is_submodule = [](const std::optional<git::Entry>& entry) {
    return entry && entry->mode == git::Mode::kSubmodule;
  };
  return RE2::FullMatch(path, kName) || is_submodule(change.before) || is_submodule(change.after) ||
         std::ranges::any_of(project.setup().inputs(),
                             [&](const std::string& glob) { return MatchesGlob(glob, path); });
}

// Test tools load these unasked, so a project's own test patterns have no say in them.
bool SteersTests(const std::string& path) {
  static const RE2 kName(
      R"((.*/)?((conftest|sitecustomize|usercustomize)\.py|tox\.ini|__mocks__/.*))"
      R"(|(pytest|unittest)(\.py|/.*)|\.config/nextest\.toml)",
      RE2::Latin1);
  return path == kSettingsFile || IsTestToolSetting(path) || RE2::FullMatch(path, kName);
}

class Sorter {
 public:
  Sorter(const git::Repository& repository, const v1::Project& project,
         const std::set<std::string>& fixed_files, Proposal& proposal)
      : repository_(repository),
        project_(project),
        fixed_files_(fixed_files),
        proposal_(proposal),
        base_roles_(repository, proposal.base_files, ToVector(project.test_patterns())),
        merged_roles_(repository, proposal.merged_files, ToVector(project.test_patterns())) {}

  absl::Status Add(const std::string& path, const git::Change& change) {
    // A change has no say in what the files that were there before it are.
    ASSIGN_OR_RETURN(const FileRole role, (change.before ? base_roles_ : merged_roles_).Of(path));
    if (role != FileRole::kOther && IsBuildFile(path, change, project_)) {
      proposal_.build.insert(path);
    }
    if (SteersTests(path)) {
      proposal_.settings.insert(path);
    } else if (role == FileRole::kTest && !fixed_files_.contains(path)) {
      proposal_.tests.insert(path);
    } else if (role != FileRole::kOther) {
      proposal_.source.insert(path);
      return LookInside(path, change);
    }
    return absl::OkStatus();
  }

 private:
  absl::Status LookInside(const std::string& path, const git::Change& change) {
    static const RE2 kViteConfig(R"((.*/)?vite\.config\.[cm]?[jt]s)", RE2::Latin1);
    static const RE2 kVitestBlock(R"(\btest['"]?\s*[:,]|vitest)", RE2::Latin1);
    const bool is_vite = RE2::FullMatch(path, kViteConfig);
    if (!is_vite && !MayHoldInlineTests(path) && !MayHoldToolSettings(path)) {
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const std::string before, ContentOf(repository_, change.before));
    ASSIGN_OR_RETURN(const std::string after, ContentOf(repository_, change.after));
    const bool is_link =
        (change.before && !change.before->is_file()) || (change.after && !change.after->is_file());

    if (MayHoldInlineTests(path)) {
      if (!is_link && CompareInlineTests(before, after).tests) proposal_.mixed.insert(path);
    } else if (is_link || (is_vite && RE2::PartialMatch(before + after, kVitestBlock))) {
      // Neither a link nor a program can be taken apart.
      proposal_.settings.insert(path);
    } else if (!is_vite && GraftToolSettings(path, after, before) != after) {
      proposal_.mixed.insert(path);
    }
    return absl::OkStatus();
  }

  const git::Repository& repository_;
  const v1::Project& project_;
  const std::set<std::string>& fixed_files_;
  Proposal& proposal_;
  const FileRoles base_roles_;
  const FileRoles merged_roles_;
};

}  // namespace

absl::Status SortChanges(const git::Repository& repository, const v1::Project& project,
                         const std::set<std::string>& fixed_files, Proposal& proposal) {
  Sorter sorter(repository, project, fixed_files, proposal);
  for (const auto& [path, change] : proposal.changes) RETURN_IF_ERROR(sorter.Add(path, change));
  return absl::OkStatus();
}

}  // namespace faultline::runner
