#include "runner/source/source_repository.h"

#include "runner/git/packs.h"
#include "runner/source/access.h"
#include "runner/source/fetch.h"

namespace faultline::runner {
namespace {

// Checks the repository's real folders, since a `.git` file, a symlink or an alternate can lead out
// of an allowed folder.
absl::Status RequireAllowedFolders(const git::Repository& repository,
                                   const SourceContext& context) {
  std::vector<fs::path> folders = repository.object_folders();
  folders.push_back(repository.git_folder());
  folders.push_back(repository.common_folder());
  for (const fs::path& folder : folders) {
    ASSIGN_OR_RETURN(const git::Address address, git::Address::Parse(folder.string()));
    RETURN_IF_ERROR(RequireAllowed(address, context.options, context.task.tenant));
  }
  return absl::OkStatus();
}

// Returns the references that may be the default branch, most likely first.
std::vector<std::string> DefaultBranchCandidates(const git::Repository& repository) {
  // A bare repository's HEAD is its default branch. A clone's HEAD is only what its user checked
  // out.
  if (repository.work_tree().empty()) return {"HEAD", "refs/heads/main", "refs/heads/master"};

  constexpr std::string_view kOrigin = "refs/remotes/origin/";
  std::vector<std::string> candidates = {"refs/heads/main", "refs/heads/master", "HEAD"};
  const std::string origin_head = repository.SymbolicTarget(fmt::format("{}HEAD", kOrigin));
  if (origin_head.starts_with(kOrigin)) {
    candidates.insert(candidates.begin(), "refs/heads/" + origin_head.substr(kOrigin.size()));
  }
  return candidates;
}

}  // namespace

absl::StatusOr<SourceRepository> SourceRepository::Open(const SourceContext& context,
                                                        const std::string& url) {
  if (url.empty()) {
    ASSIGN_OR_RETURN(git::Repository empty, git::Repository::InMemory());
    return SourceRepository(context, url, std::move(empty));
  }
  ASSIGN_OR_RETURN(const git::Address address, git::Address::Parse(url));
  RETURN_IF_ERROR(RequireAllowed(address, context.options, context.task.tenant));
  if (address.kind != git::Address::Kind::kLocal) return OpenMirror(context, url);

  ASSIGN_OR_RETURN(git::Repository local, git::Repository::Open(address.path));
  RETURN_IF_ERROR(RequireAllowedFolders(local, context));
  return SourceRepository(context, url, std::move(local));
}

absl::StatusOr<SourceRepository> SourceRepository::OpenMirror(const SourceContext& context,
                                                              const std::string& url) {
  bool cloned = false;
  const auto clone = [&](const fs::path& folder) {
    cloned = true;
    return Fetch({.mirror = folder, .url = url}, context);
  };
  ASSIGN_OR_RETURN(Cache::Entry mirror, context.cache.Get({context.task.tenant, "mirror", url},
                                                          context.task.stop, clone));
  absl::StatusOr<git::Repository> repository = git::Repository::Open(mirror.folder);
  if (!repository.ok()) {
    return Fault("the mirror of {} is damaged; delete {}", url, mirror.folder.string());
  }
  SourceRepository source(context, url, *std::move(repository));
  source.mirror_ = std::move(mirror);
  source.fetched_ = cloned;
  return source;
}

absl::Status SourceRepository::Import(const std::string& digest) {
  const auto store = [&](const fs::path& folder) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string pack, context_.task.download(digest));
    return git::StorePack(pack, folder);
  };
  const Cache::Key key = {context_.task.tenant, "pack", fmt::format("{} {}", BootId(), digest)};
  ASSIGN_OR_RETURN(Cache::Entry pack, context_.cache.Get(key, context_.task.stop, store));
  packs_.push_back(std::move(pack));
  return git_.AddAlternate(packs_.back().folder);
}

std::vector<std::shared_ptr<const void>> SourceRepository::pins() const {
  std::vector<std::shared_ptr<const void>> pins;
  if (mirror_) pins.push_back(mirror_->pin);
  for (const Cache::Entry& pack : packs_) pins.push_back(pack.pin);
  return pins;
}

absl::Status SourceRepository::FetchIntoMirror(const std::string& commit) {
  RETURN_IF_ERROR(Fetch({mirror_->folder, url_, commit}, context_));
  return context_.cache.UpdateSize(*mirror_);
}

absl::Status SourceRepository::Refresh() {
  if (!remote() || fetched_) return absl::OkStatus();
  fetched_ = true;
  return FetchIntoMirror("");
}

absl::Status SourceRepository::FetchIfNeeded(const std::string& revision) {
  if (!git::IsId(revision)) return Refresh();
  if (!git_.Has(revision)) RETURN_IF_ERROR(Refresh());
  if (!remote() || git_.Has(revision)) return absl::OkStatus();

  // No reference leads to the commit. Some servers still send it when asked by id. A refusal only
  // means that the revision is unknown.
  const absl::Status by_id = FetchIntoMirror(revision);
  const bool interrupted = absl::IsCancelled(by_id) || absl::IsDeadlineExceeded(by_id);
  return interrupted ? by_id : absl::OkStatus();
}

absl::StatusOr<git::Commit> SourceRepository::Resolve(const std::string& revision) {
  RETURN_IF_ERROR(FetchIfNeeded(revision));
  absl::StatusOr<git::Id> id = git_.Resolve(revision);

  // A mirror stores origin's branches as local branches.
  constexpr std::string_view kOrigin = "origin/";
  if (!id.ok() && remote() && revision.starts_with(kOrigin)) {
    absl::StatusOr<git::Id> branch = git_.Resolve(revision.substr(kOrigin.size()));
    if (branch.ok()) id = std::move(branch);
  }
  RETURN_IF_ERROR(id.status());
  return git_.ReadCommit(*id);
}

absl::StatusOr<std::optional<git::Commit>> SourceRepository::DefaultBranch() {
  RETURN_IF_ERROR(Refresh());
  for (const std::string& candidate : DefaultBranchCandidates(git_)) {
    if (const absl::StatusOr<git::Id> id = git_.Resolve(candidate); id.ok()) {
      return git_.ReadCommit(*id);
    }
  }
  return std::nullopt;
}

}  // namespace faultline::runner
