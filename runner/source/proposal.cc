#include "runner/source/proposal.h"

#include <algorithm>

#include "common/glob.h"
#include "common/messages.h"
#include "runner/ecosystems/files.h"
#include "runner/ecosystems/languages.h"
#include "runner/settings/settings.h"
#include "runner/source/contents.h"
#include "runner/source/file_roles.h"

namespace faultline::runner {
namespace {

bool AffectsBuild(const std::string& path, const git::Change& change, const v1::Project& project) {
  const auto is_submodule = [](const std::optional<git::Entry>& entry) {
    return entry && entry->mode == git::Mode::kSubmodule;
  };
  return fs::path(path).filename() == kSettingsFile || IsBuildFile(path) ||
         is_submodule(change.before) || is_submodule(change.after) ||
         std::ranges::any_of(project.setup().inputs(),
                             [&](const std::string& glob) { return MatchesGlob(glob, path); });
}

// Test tools load these unasked, so a project's own test patterns have no say in them.
bool SteersTests(const std::string& path) {
  return path == kSettingsFile || IsLoadedByTestTools(path);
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
    if (role != FileRole::kOther && AffectsBuild(path, change, project_)) {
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
    if (!MayBeSettingsProgram(path) && !MayHoldInlineTests(path) && !MayHoldToolSettings(path)) {
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const std::string before, ContentOf(repository_, change.before));
    ASSIGN_OR_RETURN(const std::string after, ContentOf(repository_, change.after));
    const bool is_link =
        (change.before && !change.before->is_file()) || (change.after && !change.after->is_file());

    // Neither a link nor a program can be taken apart.
    if (MayBeSettingsProgram(path)) {
      if (is_link || ConfiguresTestTool(before + after)) proposal_.settings.insert(path);
    } else if (MayHoldInlineTests(path)) {
      if (!is_link && CompareInlineTests(path, before, after).tests) proposal_.mixed.insert(path);
    } else if (is_link) {
      proposal_.settings.insert(path);
    } else if (ReplaceToolSettings(path, after, before) != after) {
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
