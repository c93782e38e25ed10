#include "runner/git/work_tree.h"

#include <unistd.h>

#include "common/ids.h"
#include "runner/git/libgit2.h"
#include "runner/git/packs.h"
#include "runner/git/trees.h"

namespace faultline::git {
namespace {

constexpr std::string_view kConfig =
    "[core]\n"
    "\trepositoryformatversion = 0\n"
    "\tfilemode = true\n"
    "[gc]\n"
    "\tauto = 0\n";

// The files hold their blobs' very bytes, so git must not convert them when it compares.
constexpr std::string_view kAttributes = "* -text -eol -filter -ident -working-tree-encoding\n";

absl::Status WriteEntry(const fs::path& path, Mode mode, const std::string& content) {
  if (mode == Mode::kSubmodule) return MakeFolders(path);
  if (mode != Mode::kLink) return WriteFile(path, content, mode == Mode::kExecutable ? 0755 : 0644);
  if (symlink(content.c_str(), path.c_str()) == 0) return absl::OkStatus();
  return SystemError("create the link " + path.string());
}

absl::StatusOr<std::string> PackedTags(const Repository& repository) {
  ASSIGN_OR_RETURN(const auto tags, repository.References("refs/tags/"));
  std::string text;
  for (const auto& [name, id] : tags) text += fmt::format("{} {}\n", id, name);
  return text;
}

absl::StatusOr<std::string> ShallowEdge(const Repository& repository) {
  if (!repository.shallow()) return "";
  return ReadFile(repository.common_folder() / "shallow");
}

absl::Status WriteIndex(const Repository& repository, const Id& tree, const fs::path& path) {
  const git_oid oid = ToOid(tree);
  Owned<git_tree, git_tree_free> loaded;
  Owned<git_index, git_index_free> index;
  RETURN_IF_ERROR(Check(git_tree_lookup(loaded.out(), repository.raw(), &oid), "read a folder"));
  RETURN_IF_ERROR(Check(git_index_open(index.out(), path.c_str()), "create an index"));
  RETURN_IF_ERROR(Check(git_index_read_tree(index.get(), loaded.get()), "fill an index"));
  return Check(git_index_write(index.get()), "write an index");
}

// Edits made objects that no alternate has.
absl::Status WriteNewObjects(const Repository& repository, const GitFolderSpec& spec,
                             const fs::path& object_folder) {
  Id base = kEmptyTree;
  if (!spec.head.empty()) {
    ASSIGN_OR_RETURN(const Commit head, repository.ReadCommit(spec.head));
    base = head.tree;
  }
  PackBuilder builder(repository);
  RETURN_IF_ERROR(builder.AddTree(spec.tree, {base}));
  ASSIGN_OR_RETURN(const std::string pack, builder.Finish());
  return pack.empty() ? absl::OkStatus() : StorePack(pack, object_folder);
}

}  // namespace

absl::Status WriteWorkTree(const Repository& repository, const Id& tree, const fs::path& folder,
                           uint64_t max_bytes, const std::stop_token& stop) {
  // No listed path lies beneath another, so nothing is ever written through a link.
  ASSIGN_OR_RETURN(const Entries files, ListFiles(repository, tree));
  uint64_t bytes = 0;
  fs::path last_parent;
  for (const auto& [name, entry] : files) {
    if (stop.stop_requested()) return absl::CancelledError("stopped");
    std::string content;
    if (entry.mode != Mode::kSubmodule) {
      ASSIGN_OR_RETURN(content, repository.ReadBlob(entry.id));
    }
    bytes += content.size();
    if (bytes > max_bytes) {
      return BadInput("The tree is larger than the runner's whole cache of {} bytes.", max_bytes);
    }
    const fs::path path = folder / name;
    if (path.parent_path() != last_parent) {
      last_parent = path.parent_path();
      RETURN_IF_ERROR(MakeFolders(last_parent));
    }
    RETURN_IF_ERROR(WriteEntry(path, entry.mode, content));
  }
  return absl::OkStatus();
}

absl::Status WriteGitFolder(const Repository& repository, const GitFolderSpec& spec,
                            const fs::path& folder) {
  const fs::path git = folder / ".git";
  for (const char* name : {"info", "objects/info", "refs/heads", "refs/tags"}) {
    RETURN_IF_ERROR(MakeFolders(git / name));
  }
  std::string alternates;
  for (const fs::path& alternate : spec.alternates) alternates += alternate.string() + "\n";
  ASSIGN_OR_RETURN(const std::string tags, PackedTags(repository));
  ASSIGN_OR_RETURN(const std::string shallow, ShallowEdge(repository));

  const std::map<std::string, std::string> files = {
      {"HEAD", spec.head.empty() ? "ref: refs/heads/main\n" : spec.head + "\n"},
      {"config", std::string(kConfig)},
      {"info/attributes", std::string(kAttributes)},
      {"objects/info/alternates", alternates},
      {"packed-refs", tags},
      {"shallow", shallow},
  };
  for (const auto& [name, content] : files) {
    if (!content.empty()) RETURN_IF_ERROR(WriteFile(git / name, content));
  }
  RETURN_IF_ERROR(WriteNewObjects(repository, spec, git / "objects"));
  return WriteIndex(repository, spec.tree, git / "index");
}

absl::StatusOr<std::string> GitFolderFingerprint(const Repository& repository) {
  ASSIGN_OR_RETURN(const std::string tags, PackedTags(repository));
  ASSIGN_OR_RETURN(const std::string shallow, ShallowEdge(repository));
  return Sha256(tags + shallow);
}

}  // namespace faultline::git
