#include "runner/git/libgit2.h"

#include <unistd.h>

#include <array>
#include <mutex>

#include "common/ids.h"
#include "common/process.h"

namespace faultline::git {
namespace {

// Ignores the user's git settings if HOME is inaccessible, as it can be after `su` or `setpriv`.
// libgit2 would otherwise open no repository.
void IgnoreForeignHome() {
  const std::string home = GetEnv("HOME");
  if (home.empty() || access(home.c_str(), X_OK) == 0) return;
  for (const git_config_level_t level : {GIT_CONFIG_LEVEL_GLOBAL, GIT_CONFIG_LEVEL_XDG}) {
    git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, level, "");
  }
}

}  // namespace

void Initialize() {
  static std::once_flag once;
  std::call_once(once, [] {
    git_libgit2_init();
    IgnoreForeignHome();
    // libgit2 refuses a repository that uses a git extension unless it is listed here. The first
    // four do not affect reading. The Repository class checks the values of the other two.
    std::array extensions = {"partialclone",   "preciousobjects", "relativeworktrees",
                             "worktreeconfig", "objectformat",    "refstorage"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
    // Git distrusts other users' repositories because of their hooks and filters. Faultline runs
    // neither.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    // This lets a tree of a partial clone be edited without its blobs.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);
    // Cache large trees. By default libgit2 does not cache a tree of more than about a hundred
    // entries, and decompresses it again for each lookup.
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, std::size_t{4} << 20);
  });
}

absl::Status Check(int code, std::string_view action) {
  if (code >= 0) return absl::OkStatus();
  const git_error* error = git_error_last();
  return Error(code == GIT_ENOTFOUND ? absl::StatusCode::kNotFound : absl::StatusCode::kInternal,
               "cannot {}: {}", action, error == nullptr ? "libgit2 failed" : error->message);
}

git_oid ToOid(const std::string& id) {
  git_oid oid = {};
  if (IsHex(id, GIT_OID_HEXSZ)) git_oid_fromstr(&oid, id.c_str());
  return oid;
}

std::string ToId(const git_oid* oid) {
  return git_oid_tostr_s(oid);
}

}  // namespace faultline::git
