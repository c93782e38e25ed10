#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/flags.h"
#include "cli/workspace/workspace.h"
#include "faultline/v1/job_spec.pb.h"

namespace faultline::cli {

// A job in the making: its spec, and the content that has to be uploaded for it. Everything that
// depends on this machine, such as what HEAD is, is settled here.
class Submission {
 public:
  // Fills in the repository, the command and the working copy's faultline.toml.
  static absl::StatusOr<Submission> Begin(const JobFlags& flags);

  // For a project in a folder that is no repository. Its trees are made of uploads alone.
  static absl::StatusOr<Submission> BeginWithoutRepository(const JobFlags& flags,
                                                           const fs::path& folder);

  v1::JobSpec& spec() { return spec_; }

  // Null if the repository is not on this machine.
  const Workspace* workspace() const { return workspace_ ? &*workspace_ : nullptr; }

  // Empty if there is none.
  const fs::path& working_copy() const { return working_copy_; }

  // The revision as every runner will read it: a commit id if the repository is here. An empty one
  // stays empty.
  absl::StatusOr<std::string> ResolveRevision(const std::string& revision);

  // From a path as the user typed it to its place in the tree.
  absl::StatusOr<std::string> PathInTree(const std::string& typed) const;

  // Has the content uploaded, and returns its digest. `name` is for the error about its size.
  absl::StatusOr<std::string> Attach(std::string content, std::string_view name);

  // Attaches a file of the working copy, which `path` names by its place in the tree.
  absl::StatusOr<v1::PutFile> AttachFile(const std::string& path);

  absl::StatusOr<v1::FixSpec> Fix(const FixFlags& flags);

  // Attaches the pinned commits that the repository's address lacks. Call it last.
  absl::Status AttachUnpushed();

  // By digest.
  std::map<std::string, std::string>& uploads() { return uploads_; }

 private:
  Submission() = default;

  absl::Status Locate(const JobFlags& flags);
  absl::Status Describe(const JobFlags& flags);

  v1::JobSpec spec_;
  std::optional<Workspace> workspace_;
  fs::path working_copy_;
  // The runners read the repository from its origin, and not from here.
  bool through_origin_ = false;
  std::vector<std::string> resolved_commits_;
  std::map<std::string, std::string> uploads_;
};

}  // namespace faultline::cli
