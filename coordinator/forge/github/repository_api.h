#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/forge/github/session.h"
#include "faultline/github/v1/rest.pb.h"

namespace faultline::github {

// A branch under `faultline/` that is not the repository's default one. There is no other way to
// name a branch that is written to.
class OwnBranch {
 public:
  static absl::StatusOr<OwnBranch> Named(std::string_view suffix, const v1::Repository& repository);

  const std::string& name() const { return name_; }

 private:
  explicit OwnBranch(std::string name) : name_(std::move(name)) {}

  std::string name_;
};

struct File {
  std::string path;
  std::string content;
  bool executable = false;

  // Git's id for the content.
  std::string BlobId() const;
};

// All that Faultline can do to a repository. Nothing here merges, deletes, or moves a branch that
// is not its own. Errors are those of Session.
class RepositoryApi {
 public:
  RepositoryApi(Session& session, Slug slug, Purpose purpose, std::stop_token stop);

  const Login& login() const { return session_.login(); }

  absl::StatusOr<v1::Repository> Describe();
  // Nothing if there is no such branch.
  absl::StatusOr<std::optional<std::string>> TipOf(const std::string& branch);
  absl::StatusOr<v1::Commit> GetCommit(const std::string& id);
  // Whether `commit` is `tip` or comes before it. False too if the forge does not have it.
  absl::StatusOr<bool> IsWithin(const std::string& commit, const std::string& tip);
  // Git's id for a file's content, or empty if the commit has no such file.
  absl::StatusOr<std::string> BlobIdAt(const std::string& commit, const std::string& path);

  // Oldest first.
  absl::StatusOr<std::vector<v1::Pull>> OpenPulls();
  absl::StatusOr<v1::Pull> GetPull(uint32_t number);
  // GitHub lists at most 250.
  absl::StatusOr<std::vector<v1::Commit>> CommitsOf(uint32_t pull);
  // Whether open, closed or merged.
  absl::StatusOr<std::optional<v1::Pull>> PullFrom(const OwnBranch& branch);

  // This App's latest run of that name on the commit.
  absl::StatusOr<std::optional<v1::CheckRun>> LatestCheckRun(const std::string& commit,
                                                             const std::string& name);
  absl::StatusOr<v1::CheckRun> CreateCheckRun(const v1::CheckRun& run);
  absl::Status UpdateCheckRun(uint64_t id, const v1::CheckRun& run);
  absl::StatusOr<std::optional<v1::Status>> LatestStatus(const std::string& commit,
                                                         const std::string& context);
  absl::Status AddStatus(const std::string& commit, const v1::Status& status);

  // Creates the branch, with one commit on top of `parent`. Fails if the branch is there already.
  // Only Gitea can be interrupted halfway, which leaves the branch at `parent`: see FinishBranch.
  absl::Status CreateBranch(const OwnBranch& branch, const std::string& parent,
                            const std::vector<File>& files, const std::string& message);
  // For Gitea only: adds the commit to a branch that is still at `parent`.
  absl::Status FinishBranch(const OwnBranch& branch, const std::string& parent,
                            const std::vector<File>& files, const std::string& message);
  absl::StatusOr<v1::Pull> OpenPull(const OwnBranch& from, v1::NewPull pull);

 private:
  // Paths are relative to the repository's.
  absl::StatusOr<bool> Send(Session::Request request, google::protobuf::Message& answer);
  template <typename Answer>
  absl::StatusOr<Answer> Ask(Session::Request request);
  // `query` ends in `?` or `&`. Calls `take` with each page, until that returns false.
  template <typename Page, typename Take>
  absl::Status ReadPages(const std::string& query, Take take);

  Session& session_;
  const Slug slug_;
  const Purpose purpose_;
  const std::stop_token stop_;
};

}  // namespace faultline::github
