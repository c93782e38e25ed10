#include "cli/workspace/workspace.h"

#include <set>

#include "runner/git/address.h"
#include "runner/git/ancestry.h"
#include "runner/git/packs.h"
#include "runner/git/trees.h"

namespace faultline::cli {
namespace {

absl::StatusOr<std::string> Pack(const git::Repository& repository, std::vector<git::Id> wanted) {
  ASSIGN_OR_RETURN(const auto branches, repository.References("refs/remotes/origin/"));
  std::vector<git::Id> tips;
  tips.reserve(branches.size());
  for (const auto& [name, tip] : branches) tips.push_back(tip);
  git::Ancestry pushed(repository, tips);

  git::PackBuilder pack(repository);
  std::set<git::Id> seen;
  while (!wanted.empty()) {
    const git::Id id = std::move(wanted.back());
    wanted.pop_back();
    if (!seen.insert(id).second) continue;
    ASSIGN_OR_RETURN(const bool is_pushed, pushed.Contains(id));
    if (is_pushed) continue;

    ASSIGN_OR_RETURN(const git::Commit commit, repository.ReadCommit(id));
    RETURN_IF_ERROR(pack.AddCommit(commit));
    for (const git::Id& parent : commit.parents) {
      // A parent that a shallow clone lacks is already on the origin.
      if (repository.Has(parent)) wanted.push_back(parent);
    }
  }
  return pack.Finish();
}

}  // namespace

absl::StatusOr<Workspace> Workspace::Open(const fs::path& inside) {
  ASSIGN_OR_RETURN(git::Repository repository, git::Repository::Discover(inside));
  return Workspace(std::move(repository));
}

const fs::path& Workspace::root() const {
  return bare() ? repository_.git_folder() : repository_.work_tree();
}

absl::StatusOr<std::string> Workspace::Resolve(const std::string& revision) const {
  return repository_.Resolve(revision);
}

absl::StatusOr<std::optional<std::string>> Workspace::Read(const std::string& commit,
                                                           const std::string& path) const {
  ASSIGN_OR_RETURN(const git::Commit found, repository_.ReadCommit(commit));
  ASSIGN_OR_RETURN(const auto file, git::FindFile(repository_, found.tree, path));
  if (!file || !file->is_file()) return std::nullopt;
  absl::StatusOr<std::string> content = repository_.ReadBlob(file->id);
  if (!absl::IsNotFound(content.status())) return content;
  return BadInput("The clone lacks the content of {}.{}", path,
                  repository_.IncompleteCloneAdvice());
}

std::string Workspace::origin_url() const {
  return git::WithoutCredentials(repository_.Setting("remote.origin.url"));
}

absl::StatusOr<std::string> Workspace::PackUnpushed(const std::vector<std::string>& commits) const {
  absl::StatusOr<std::string> pack = Pack(repository_, commits);
  if (!absl::IsNotFound(pack.status())) return pack;
  return BadInput("The clone lacks something that must be uploaded ({}).{}",
                  MessageOf(pack.status()), repository_.IncompleteCloneAdvice());
}

}  // namespace faultline::cli
