#include "coordinator/forge/proposal.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/ids.h"
#include "common/messages.h"
#include "common/text.h"
#include "coordinator/forge/markdown.h"
#include "coordinator/store/keys.h"
#include "coordinator/store/uploads.h"

namespace faultline::coordinator {
namespace {

using github::File;
using github::OwnBranch;
using github::RepositoryApi;
using Files = std::vector<File>;

// Each costs several requests, and all of them must fit in one minute's rate limit.
constexpr int kMaxFiles = 50;

absl::Status CheckDraft(const v1::PutFile& draft) {
  const std::string& path = draft.path();
  if (draft.mode() == v1::FILE_MODE_LINK) return BadInput("{} is a symbolic link", path);
  if (UnescapeBytes(path) != path) return BadInput("the name {} is not UTF-8", path);
  const std::string lower = absl::AsciiStrToLower(path);
  const std::vector<std::string_view> parts = Split(lower, '/');
  const auto strays = [](std::string_view part) {
    return part.empty() || part == "." || part == ".." || part == ".git";
  };
  if (std::ranges::any_of(parts, strays)) return BadInput("{} is no plain path", path);
  // A workflow on a branch of the repository itself runs at once, with its secrets.
  if (parts.front() == ".github" || parts.front() == ".gitea") {
    return BadInput("{} is among the forge's own settings", path);
  }
  return absl::OkStatus();
}

// Another tenant, or a restored store, may have another test with this id.
std::string BranchSuffix(const v1::RememberedTest& test) {
  std::string identity = test.fix_commit();
  for (const v1::PutFile& draft : test.drafts()) identity += draft.path() + '\0' + draft.digest();
  return fmt::format("test-{}-{}", test.id(), Sha256(identity).substr(0, 8));
}

// It holds no user's text, as it ends up in commits, where "fixes #1" is acted on.
std::string ProposalTitle(const v1::RememberedTest& test) {
  return fmt::format("Add regression test {} for incident {}", test.id(), test.incident_id());
}

std::string BodyOf(const v1::MemoryTest& memory) {
  const v1::RememberedTest& test = memory.test();
  std::string body = fmt::format(
      "This test guards against incident {}: {}\n\n"
      "### Proof\n\n{}\n\n"
      "- Test: {}\n- Command: {}\n- Fails before the fix, on {}\n- Passes on the fix, {}\n"
      "- The runs: `faultline jobs show {}`\n",
      test.incident_id(), Literal(memory.title()), Literal(memory.proof().reason()),
      Literal(test.name()), Literal(ShellJoin(ToVector(test.command().argv()))),
      Literal(ShortId(test.before_commit())), Literal(ShortId(test.fix_commit())),
      memory.proof().job_id());
  for (const v1::PutFile& draft : test.drafts()) {
    if (std::ranges::count(test.inline_test_files(), draft.path()) == 0) continue;
    body += fmt::format("\n{} also holds source. Only its tests were part of the proof.\n",
                        Literal(draft.path()));
  }
  return body;
}

// Those that the commit does not have as they are.
absl::StatusOr<Files> LackingIn(const std::string& commit, const Files& files, RepositoryApi& api) {
  Files lacking;
  for (const File& file : files) {
    ASSIGN_OR_RETURN(const std::string blob, api.BlobIdAt(commit, file.path));
    if (blob != file.BlobId()) lacking.push_back(file);
  }
  return lacking;
}

// The default branch's tip, unless one of the files has changed there since the fix. Then the
// branch starts at the fix, so that git keeps both changes or shows their conflict.
absl::StatusOr<std::string> StartFor(const Files& files, const std::string& fix,
                                     const std::string& tip, RepositoryApi& api) {
  for (const File& file : files) {
    ASSIGN_OR_RETURN(const std::string then, api.BlobIdAt(fix, file.path));
    ASSIGN_OR_RETURN(const std::string now, api.BlobIdAt(tip, file.path));
    if (then != now) return fix;
  }
  return tip;
}

// `tip` is the default branch's. An earlier attempt may have made all of the branch, or half.
absl::Status EnsureBranch(const OwnBranch& branch, const v1::RememberedTest& test,
                          const Files& files, const std::string& tip, RepositoryApi& api) {
  ASSIGN_OR_RETURN(const std::optional<std::string> made, api.TipOf(branch.name()));
  if (!made) {
    ASSIGN_OR_RETURN(const std::string start, StartFor(files, test.fix_commit(), tip, api));
    return api.CreateBranch(branch, start, files, ProposalTitle(test));
  }

  ASSIGN_OR_RETURN(const Files lacking, LackingIn(*made, files, api));
  if (lacking.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool bare, api.IsWithin(*made, tip));
  if (!bare) return BadInput("someone else has committed to the branch {}", branch.name());
  return api.FinishBranch(branch, *made, lacking, ProposalTitle(test));
}

}  // namespace

absl::StatusOr<Files> DraftsOf(const Reader& store, const std::string& tenant,
                               const v1::RememberedTest& test) {
  if (test.drafts_size() > kMaxFiles) return BadInput("it has over {} new files", kMaxFiles);
  Files files;
  files.reserve(test.drafts_size());
  for (const v1::PutFile& draft : test.drafts()) {
    RETURN_IF_ERROR(CheckDraft(draft));
    ASSIGN_OR_RETURN(auto content, ReadUpload(store, tenant, draft.digest()));
    if (!content) return BadInput("the content of {} is no longer stored", draft.path());
    files.push_back({draft.path(), *std::move(content), draft.mode() == v1::FILE_MODE_EXECUTABLE});
  }
  return files;
}

absl::StatusOr<Proposal> Propose(const v1::MemoryTest& test, const Files& files,
                                 RepositoryApi& api) {
  ASSIGN_OR_RETURN(const github::v1::Repository repository, api.Describe());
  ASSIGN_OR_RETURN(const OwnBranch branch, OwnBranch::Named(BranchSuffix(test.test()), repository));
  ASSIGN_OR_RETURN(std::optional<github::v1::Pull> earlier, api.PullFrom(branch));
  if (earlier) return Proposal{Proposal::State::kOpened, *std::move(earlier)};

  ASSIGN_OR_RETURN(const std::optional<std::string> tip, api.TipOf(repository.default_branch()));
  if (!tip) return Proposal{Proposal::State::kAwaitingFix};
  ASSIGN_OR_RETURN(const Files lacking, LackingIn(*tip, files, api));
  if (lacking.empty()) return Proposal{Proposal::State::kNeedless};
  ASSIGN_OR_RETURN(const bool fixed, api.IsWithin(test.test().fix_commit(), *tip));
  if (!fixed) return Proposal{Proposal::State::kAwaitingFix};
  if (api.login().is_gitea() && std::ranges::any_of(lacking, &File::executable)) {
    return BadInput("Gitea's API cannot make a file executable");
  }

  RETURN_IF_ERROR(EnsureBranch(branch, test.test(), lacking, *tip, api));
  github::v1::NewPull wanted;
  wanted.set_title(ProposalTitle(test.test()));
  wanted.set_body(BodyOf(test));
  wanted.set_base(repository.default_branch());
  ASSIGN_OR_RETURN(github::v1::Pull pull, api.OpenPull(branch, std::move(wanted)));
  return Proposal{Proposal::State::kOpened, std::move(pull)};
}

}  // namespace faultline::coordinator
