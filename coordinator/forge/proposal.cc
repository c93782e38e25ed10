#include "coordinator/forge/proposal.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/ids.h"
#include "common/messages.h"
#include "common/text.h"
#include "coordinator/forge/markdown.h"
#include "coordinator/forge/registry/registry.h"
#include "coordinator/store/keys.h"
#include "coordinator/store/uploads.h"

namespace faultline::coordinator {
namespace {

using Files = std::vector<forge::File>;

// Each file costs several requests, and a proposal must fit in one minute's rate limit.
constexpr int kMaxProposedFiles = 50;

absl::Status CheckDraft(const v1::PutFile& draft) {
  const std::string& path = draft.path();
  if (draft.mode() == v1::FILE_MODE_LINK) return BadInput("{} is a symbolic link", path);
  if (UnescapeBytes(path) != path) return BadInput("the name {} is not UTF-8", path);
  const std::string lower = absl::AsciiStrToLower(path);
  const std::vector<std::string_view> parts = Split(lower, '/');
  const auto is_special = [](std::string_view part) {
    return part.empty() || part == "." || part == ".." || part == ".git";
  };
  if (std::ranges::any_of(parts, is_special)) return BadInput("{} is not a plain path", path);
  // A CI workflow on a branch of the repository itself would run at once, with the repository's
  // secrets.
  if (forge::IsSettingsPath(parts.front())) {
    return BadInput("{} is among a forge's CI settings", path);
  }
  return absl::OkStatus();
}

// Returns the end of the branch's name. It includes a digest, since another tenant or a restored
// store may use the same test id.
std::string BranchSuffix(const v1::RememberedTest& test) {
  std::string identity = test.fix_commit();
  for (const v1::PutFile& draft : test.drafts()) identity += draft.path() + '\0' + draft.digest();
  return fmt::format("test-{}-{}", test.id(), Sha256(identity).substr(0, 8));
}

// The title contains no text from a user. It becomes a commit message, in which a forge acts on
// phrases such as "fixes #1".
std::string ProposalTitle(const v1::RememberedTest& test) {
  return fmt::format("Add regression test {} for incident {}", test.id(), test.incident_id());
}

std::string ProposalBody(const v1::MemoryTest& remembered) {
  const v1::RememberedTest& test = remembered.test();
  std::string body = fmt::format(
      "This test guards against incident {}: {}\n\n"
      "### Proof\n\n{}\n\n"
      "- Test: {}\n- Command: {}\n- Fails before the fix, on {}\n- Passes on the fix, {}\n"
      "- The runs: `faultline jobs show {}`\n",
      test.incident_id(), CodeSpan(remembered.title()), CodeSpan(remembered.proof().reason()),
      CodeSpan(test.name()), CodeSpan(ShellJoin(ToVector(test.command().argv()))),
      CodeSpan(ShortId(test.before_commit())), CodeSpan(ShortId(test.fix_commit())),
      remembered.proof().job_id());
  for (const v1::PutFile& draft : test.drafts()) {
    if (std::ranges::count(test.inline_test_files(), draft.path()) == 0) continue;
    body += fmt::format("\n{} also holds source. Only its tests were part of the proof.\n",
                        CodeSpan(draft.path()));
  }
  return body;
}

// Returns the files that the commit lacks, or has with other content.
absl::StatusOr<Files> FindMissingFiles(const std::string& commit, const Files& files,
                                       forge::RepositoryClient& repository) {
  Files missing;
  for (const forge::File& file : files) {
    ASSIGN_OR_RETURN(const std::string blob, repository.GetBlobId(commit, file.path));
    if (blob != file.BlobId()) missing.push_back(file);
  }
  return missing;
}

// Returns the commit at which the new branch starts. That is the default branch's tip, unless one
// of the files has changed there since the fix. Then it is the fix, so that a merge keeps both
// changes or shows their conflict.
absl::StatusOr<std::string> ChooseParent(const Files& files, const std::string& fix,
                                         const std::string& default_tip,
                                         forge::RepositoryClient& repository) {
  for (const forge::File& file : files) {
    ASSIGN_OR_RETURN(const std::string at_fix, repository.GetBlobId(fix, file.path));
    ASSIGN_OR_RETURN(const std::string at_tip, repository.GetBlobId(default_tip, file.path));
    if (at_fix != at_tip) return fix;
  }
  return default_tip;
}

// Makes the branch contain the files. An earlier attempt may have created the branch, with or
// without its commit.
absl::Status EnsureBranch(const forge::ProposalBranch& branch, const v1::RememberedTest& test,
                          const Files& files, const std::string& default_tip,
                          forge::RepositoryClient& repository) {
  ASSIGN_OR_RETURN(const std::optional<std::string> tip, repository.GetBranchTip(branch.name()));
  if (!tip) {
    ASSIGN_OR_RETURN(const std::string parent,
                     ChooseParent(files, test.fix_commit(), default_tip, repository));
    return repository.CreateBranch(branch, {parent, files, ProposalTitle(test)});
  }

  ASSIGN_OR_RETURN(const Files missing, FindMissingFiles(*tip, files, repository));
  if (missing.empty()) return absl::OkStatus();
  // The branch has no commits of its own if the default branch contains its tip.
  ASSIGN_OR_RETURN(const bool is_empty, repository.IsAncestor(*tip, default_tip));
  if (!is_empty) return BadInput("someone else has committed to the branch {}", branch.name());
  return repository.CompleteBranch(branch, {*tip, missing, ProposalTitle(test)});
}

}  // namespace

absl::StatusOr<Files> LoadDrafts(const Reader& store, const std::string& tenant,
                                 const v1::RememberedTest& test) {
  if (test.drafts_size() > kMaxProposedFiles)
    return BadInput("it has over {} new files", kMaxProposedFiles);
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

absl::StatusOr<Proposal> ProposeTest(const v1::MemoryTest& test, const Files& files,
                                     forge::RepositoryClient& repository) {
  ASSIGN_OR_RETURN(const std::string default_branch, repository.GetDefaultBranch());
  ASSIGN_OR_RETURN(const auto branch,
                   forge::ProposalBranch::Create(BranchSuffix(test.test()), default_branch));
  ASSIGN_OR_RETURN(std::optional<forge::PullRequest> earlier, repository.FindPullRequest(branch));
  if (earlier) return Proposal{Proposal::State::kOpened, *std::move(earlier)};

  ASSIGN_OR_RETURN(const std::optional<std::string> tip, repository.GetBranchTip(default_branch));
  if (!tip) return Proposal{Proposal::State::kAwaitingFix};
  ASSIGN_OR_RETURN(const Files missing, FindMissingFiles(*tip, files, repository));
  if (missing.empty()) return Proposal{Proposal::State::kAlreadyCommitted};
  ASSIGN_OR_RETURN(const bool has_fix, repository.IsAncestor(test.test().fix_commit(), *tip));
  if (!has_fix) return Proposal{Proposal::State::kAwaitingFix};

  RETURN_IF_ERROR(EnsureBranch(branch, test.test(), missing, *tip, repository));
  const forge::NewPullRequest request = {.base_branch = default_branch,
                                         .title = ProposalTitle(test.test()),
                                         .body = ProposalBody(test)};
  ASSIGN_OR_RETURN(forge::PullRequest pull, repository.OpenPullRequest(branch, request));
  return Proposal{Proposal::State::kOpened, std::move(pull)};
}

}  // namespace faultline::coordinator
