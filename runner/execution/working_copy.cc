#include "runner/execution/working_copy.h"

#include <algorithm>
#include <string_view>

namespace faultline::runner {
namespace {

// Returns whether `repository` contains the HEAD commit of `other`, which shows that they are
// checkouts of the same project.
bool HasHeadOf(git_repository* repository, git_repository* other) {
  git_oid head;
  git::Owned<git_commit, git_commit_free> commit;
  return git_reference_name_to_id(&head, other, "HEAD") == 0 &&
         git_commit_lookup(commit.out(), repository, &head) == 0;
}

}  // namespace

absl::Status WorkingCopy::Open() {
  git::Initialize();
  const int code = git_repository_open_ext(repository_.out(), root_.c_str(), 0, nullptr);
  if (code == GIT_ENOTFOUND) return absl::OkStatus();
  RETURN_IF_ERROR(git::Check(code, "open " + root_.string()));
  const char* top = git_repository_workdir(repository_.get());
  if (top == nullptr) return absl::OkStatus();
  prefix_ = root_.lexically_relative(top);
  // An error is ignored. libgit2 cannot read a sparse or split index, and IsUntracked then uses
  // only the ignore rules.
  git_repository_index(index_.out(), repository_.get());
  return absl::OkStatus();
}

bool WorkingCopy::IsIgnored(const fs::path& path) const {
  int ignored = 0;
  return !prefix_.empty() &&
         git_ignore_path_is_ignored(&ignored, repository_.get(), NameOf(path).c_str()) == 0 &&
         ignored != 0;
}

bool WorkingCopy::IsUntracked(const fs::path& path) const {
  if (index_.get() == nullptr) return prefix_.empty() || IsIgnored(path);
  const std::string name = NameOf(path);
  return git_index_find(nullptr, index_.get(), name.c_str()) != 0 &&
         git_index_find_prefix(nullptr, index_.get(), (name + "/").c_str()) != 0;
}

bool WorkingCopy::IsRealFolder(const fs::path& path) const {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(root_ / path, ignored));
}

std::vector<WorkingCopy::Entry> WorkingCopy::Children(const fs::path& folder) const {
  std::vector<Entry> children;
  std::error_code error;
  for (fs::directory_iterator it(root_ / folder, error), end; !error && it != end;
       it.increment(error)) {
    std::error_code ignored;
    const fs::path name = it->path().filename();
    if (name != ".git") children.push_back({folder / name, it->is_directory(ignored)});
  }
  std::ranges::sort(children, {},
                    [](const Entry& entry) -> const std::string& { return entry.path.native(); });
  return children;
}

bool WorkingCopy::IsInAnotherCheckout(const fs::path& folder) const {
  git::Owned<git_repository, git_repository_free> other;
  if (repository_.get() == nullptr ||
      git_repository_open_ext(other.out(), folder.c_str(), 0, nullptr) != 0) {
    return false;
  }
  const bool is_this_one =
      std::string_view(git_repository_path(other.get())) == git_repository_path(repository_.get());
  return !is_this_one &&
         (HasHeadOf(repository_.get(), other.get()) || HasHeadOf(other.get(), repository_.get()));
}

}  // namespace faultline::runner
