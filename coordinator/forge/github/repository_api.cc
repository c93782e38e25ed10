#include "coordinator/forge/github/repository_api.h"

#include <openssl/sha.h>

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "common/ids.h"
#include "common/status.h"
#include "common/text.h"
#include "faultline/gitea/v1/rest.pb.h"

namespace faultline::github {
namespace {

constexpr int kMaxPages = 100;

// For a path or a query. Slashes stay, as branches and files are named with them.
std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool plain = absl::ascii_isalnum(c) || Contains("-._~/", {&c, 1});
    escaped += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return escaped;
}

// Ids go into paths and jobs, so the forge's are checked.
absl::Status CheckId(const std::string& id) {
  if (IsHex(id, 40)) return absl::OkStatus();
  return Error(absl::StatusCode::kUnavailable, "the forge gave '{}' as the id of a commit",
               Truncate(PrintableLine(id), 70));
}

}  // namespace

absl::StatusOr<OwnBranch> OwnBranch::Named(std::string_view suffix,
                                           const v1::Repository& repository) {
  std::string name = fmt::format("faultline/{}", suffix);
  if (repository.default_branch().empty() ||
      absl::EqualsIgnoreCase(name, repository.default_branch())) {
    return BadInput("{} may be the default branch, which is never written to", name);
  }
  return OwnBranch(std::move(name));
}

std::string File::BlobId() const {
  const std::string object = fmt::format("blob {}", content.size()) + '\0' + content;
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest = {};
  SHA1(reinterpret_cast<const unsigned char*>(object.data()), object.size(), digest.data());
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

RepositoryApi::RepositoryApi(Session& session, Slug slug, Purpose purpose, std::stop_token stop)
    : session_(session), slug_(std::move(slug)), purpose_(purpose), stop_(std::move(stop)) {}

absl::StatusOr<bool> RepositoryApi::Send(Session::Request request,
                                         google::protobuf::Message& answer) {
  request.path = "/repos/" + slug_.text() + request.path;
  return session_.SendFor(slug_, purpose_, request, answer, stop_);
}

template <typename Answer>
absl::StatusOr<Answer> RepositoryApi::Ask(Session::Request request) {
  Answer answer;
  RETURN_IF_ERROR(Send(std::move(request), answer).status());
  return answer;
}

// Pages are asked for by number. Following the forge's links could take the token elsewhere.
template <typename Page, typename Take>
absl::Status RepositoryApi::ReadPages(const std::string& query, Take take) {
  const char* size = login().is_gitea() ? "limit=50" : "per_page=100";
  for (int number = 1; number <= kMaxPages; ++number) {
    Page page;
    ASSIGN_OR_RETURN(const bool more,
                     Send({fmt::format("{}{}&page={}", query, size, number)}, page));
    if (!take(page) || !more) return absl::OkStatus();
  }
  return Error(absl::StatusCode::kFailedPrecondition, "the forge's list {} has over {} pages",
               query.substr(0, query.find('?')), kMaxPages);
}

absl::StatusOr<v1::Repository> RepositoryApi::Describe() {
  return Ask<v1::Repository>({""});
}

absl::StatusOr<std::optional<std::string>> RepositoryApi::TipOf(const std::string& branch) {
  v1::Branch on_github;
  gitea::v1::Branch on_gitea;
  const Session::Request request = {"/branches/" + Escaped(branch)};
  const auto found = login().is_gitea() ? Send(request, on_gitea) : Send(request, on_github);
  if (absl::IsNotFound(found.status())) return std::nullopt;
  RETURN_IF_ERROR(found.status());
  const std::string& tip = login().is_gitea() ? on_gitea.commit().id() : on_github.commit().sha();
  RETURN_IF_ERROR(CheckId(tip));
  return tip;
}

absl::StatusOr<v1::Commit> RepositoryApi::GetCommit(const std::string& id) {
  RETURN_IF_ERROR(CheckId(id));
  // Unlike /commits/ID, this leaves out the diff, and Gitea has it too.
  const char* one = login().is_gitea() ? "limit=1&stat=false&files=false" : "per_page=1";
  ASSIGN_OR_RETURN(const v1::Commits list,
                   Ask<v1::Commits>({fmt::format("/commits?sha={}&{}", id, one)}));
  if (!list.items().empty() && list.items(0).sha() == id) return list.items(0);
  return Error(absl::StatusCode::kNotFound, "the forge has no commit {}", ShortId(id));
}

absl::StatusOr<bool> RepositoryApi::IsWithin(const std::string& commit, const std::string& tip) {
  if (commit == tip) return true;
  const absl::StatusOr<v1::Comparison> ahead =
      Ask<v1::Comparison>({fmt::format("/compare/{}...{}", Escaped(tip), Escaped(commit))});
  if (absl::IsNotFound(ahead.status())) return false;
  RETURN_IF_ERROR(ahead.status());
  return ahead->has_total_commits() && ahead->total_commits() == 0;
}

absl::StatusOr<std::string> RepositoryApi::BlobIdAt(const std::string& commit,
                                                    const std::string& path) {
  const absl::StatusOr<v1::Object> file =
      Ask<v1::Object>({fmt::format("/contents/{}?ref={}", Escaped(path), Escaped(commit))});
  if (absl::IsNotFound(file.status())) return "";
  RETURN_IF_ERROR(file.status());
  if (file->sha().empty()) return BadInput("{} is a folder in {}", path, ShortId(commit));
  return file->sha();
}

absl::StatusOr<std::vector<v1::Pull>> RepositoryApi::OpenPulls() {
  std::vector<v1::Pull> pulls;
  RETURN_IF_ERROR(ReadPages<v1::Pulls>("/pulls?state=open&", [&](const v1::Pulls& page) {
    pulls.insert(pulls.end(), page.items().begin(), page.items().end());
    return true;
  }));
  // Gitea names no head for one whose branch is gone.
  std::erase_if(pulls, [](const v1::Pull& pull) { return !CheckId(pull.head().sha()).ok(); });
  std::ranges::sort(pulls, {}, &v1::Pull::number);
  return pulls;
}

absl::StatusOr<v1::Pull> RepositoryApi::GetPull(uint32_t number) {
  return Ask<v1::Pull>({fmt::format("/pulls/{}", number)});
}

absl::StatusOr<std::vector<v1::Commit>> RepositoryApi::CommitsOf(uint32_t pull) {
  std::vector<v1::Commit> commits;
  const auto take = [&](const v1::Commits& page) {
    commits.insert(commits.end(), page.items().begin(), page.items().end());
    return true;
  };
  RETURN_IF_ERROR(ReadPages<v1::Commits>(fmt::format("/pulls/{}/commits?", pull), take));
  return commits;
}

absl::StatusOr<std::optional<v1::Pull>> RepositoryApi::PullFrom(const OwnBranch& branch) {
  // Gitea ignores the filter, but lists the newest first.
  const std::string query =
      fmt::format("/pulls?state=all&head={}:{}", slug_.owner, Escaped(branch.name()));
  ASSIGN_OR_RETURN(const v1::Pulls pulls, Ask<v1::Pulls>({query}));
  for (const v1::Pull& pull : pulls.items()) {
    if (pull.head().ref() == branch.name() &&
        absl::EqualsIgnoreCase(pull.head().repo().full_name(), slug_.text())) {
      return pull;
    }
  }
  return std::nullopt;
}

absl::StatusOr<std::optional<v1::CheckRun>> RepositoryApi::LatestCheckRun(const std::string& commit,
                                                                          const std::string& name) {
  const std::string query =
      fmt::format("/commits/{}/check-runs?check_name={}&app_id={}&filter=all&", Escaped(commit),
                  Escaped(name), login().app_id);
  std::optional<v1::CheckRun> latest;
  RETURN_IF_ERROR(ReadPages<v1::CheckRuns>(query, [&](const v1::CheckRuns& page) {
    for (const v1::CheckRun& run : page.check_runs()) {
      if (!latest || run.id() > latest->id()) latest = run;
    }
    return true;
  }));
  return latest;
}

absl::StatusOr<v1::CheckRun> RepositoryApi::CreateCheckRun(const v1::CheckRun& run) {
  return Ask<v1::CheckRun>({"/check-runs", "POST", &run});
}

absl::Status RepositoryApi::UpdateCheckRun(uint64_t id, const v1::CheckRun& run) {
  return Ask<v1::CheckRun>({fmt::format("/check-runs/{}", id), "PATCH", &run}).status();
}

absl::StatusOr<std::optional<v1::Status>> RepositoryApi::LatestStatus(const std::string& commit,
                                                                      const std::string& context) {
  std::optional<v1::Status> latest;
  const auto take = [&](const v1::Statuses& page) {
    for (const v1::Status& status : page.statuses()) {
      if (absl::EqualsIgnoreCase(status.context(), context)) latest = status;
    }
    return !latest;
  };
  const auto take_from_gitea = [&](const gitea::v1::Statuses& page) {
    for (const gitea::v1::Status& status : page.statuses()) {
      if (!absl::EqualsIgnoreCase(status.context(), context)) continue;
      latest = v1::Status();
      latest->set_state(status.status());
      latest->set_description(status.description());
    }
    return !latest;
  };
  const std::string query = fmt::format("/commits/{}/status?", Escaped(commit));
  RETURN_IF_ERROR(login().is_gitea() ? ReadPages<gitea::v1::Statuses>(query, take_from_gitea)
                                     : ReadPages<v1::Statuses>(query, take));
  return latest;
}

absl::Status RepositoryApi::AddStatus(const std::string& commit, const v1::Status& status) {
  return Ask<v1::Status>({"/statuses/" + Escaped(commit), "POST", &status}).status();
}

absl::Status RepositoryApi::CreateBranch(const OwnBranch& branch, const std::string& parent,
                                         const std::vector<File>& files,
                                         const std::string& message) {
  if (login().is_gitea()) {
    gitea::v1::NewBranch empty;
    empty.set_new_branch_name(branch.name());
    empty.set_old_ref_name(parent);
    RETURN_IF_ERROR(Ask<v1::Branch>({"/branches", "POST", &empty}).status());
    return FinishBranch(branch, parent, files, message);
  }

  ASSIGN_OR_RETURN(const v1::Commit start, GetCommit(parent));
  v1::NewTree tree;
  tree.set_base_tree(start.commit().tree().sha());
  // Without a base, the tree would hold nothing but these files.
  RETURN_IF_ERROR(CheckId(tree.base_tree()));
  for (const File& file : files) {
    v1::NewBlob blob;
    blob.set_content(file.content);
    blob.set_encoding("base64");
    ASSIGN_OR_RETURN(const v1::Object stored, Ask<v1::Object>({"/git/blobs", "POST", &blob}));
    v1::NewTree::Entry& entry = *tree.add_tree();
    entry.set_path(file.path);
    entry.set_mode(file.executable ? "100755" : "100644");
    entry.set_type("blob");
    entry.set_sha(stored.sha());
  }
  ASSIGN_OR_RETURN(const v1::Object stored_tree, Ask<v1::Object>({"/git/trees", "POST", &tree}));

  v1::NewCommit commit;
  commit.set_message(message);
  commit.set_tree(stored_tree.sha());
  commit.add_parents(parent);
  ASSIGN_OR_RETURN(const v1::Object tip, Ask<v1::Object>({"/git/commits", "POST", &commit}));

  v1::NewRef ref;
  ref.set_ref("refs/heads/" + branch.name());
  ref.set_sha(tip.sha());
  return Ask<v1::Object>({"/git/refs", "POST", &ref}).status();
}

absl::Status RepositoryApi::FinishBranch(const OwnBranch& branch, const std::string& parent,
                                         const std::vector<File>& files,
                                         const std::string& message) {
  if (!login().is_gitea()) return BadInput("someone else has made the branch {}", branch.name());
  gitea::v1::FileChanges changes;
  changes.set_branch(branch.name());
  changes.set_message(message);
  for (const File& file : files) {
    gitea::v1::FileChanges::File& change = *changes.add_files();
    ASSIGN_OR_RETURN(*change.mutable_sha(), BlobIdAt(parent, file.path));
    change.set_operation(change.sha().empty() ? "create" : "update");
    change.set_path(file.path);
    change.set_content(file.content);
  }
  return Ask<v1::Object>({"/contents", "POST", &changes}).status();
}

absl::StatusOr<v1::Pull> RepositoryApi::OpenPull(const OwnBranch& from, v1::NewPull pull) {
  pull.set_head(from.name());
  return Ask<v1::Pull>({"/pulls", "POST", &pull});
}

}  // namespace faultline::github
