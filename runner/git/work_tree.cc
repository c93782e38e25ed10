#include "runner/git/work_tree.h"

#include <unistd.h>

#include "common/text.h"
#include "runner/git/index.h"
#include "runner/git/packs.h"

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

constexpr const char* kPackFolder = ".git/objects/pack";

absl::Status WriteEntry(const fs::path& path, Mode mode, const std::string& content) {
  if (mode == Mode::kSubmodule) return MakeFolders(path);
  if (mode != Mode::kLink) return WriteFile(path, content, mode == Mode::kExecutable ? 0755 : 0644);
  if (symlink(content.c_str(), path.c_str()) == 0) return absl::OkStatus();
  return SystemError("create the link " + path.string());
}

// Git can hold folders without files, which a work tree does not.
absl::StatusOr<bool> HasFiles(const Repository& repository, const Entry& entry) {
  if (entry.mode != Mode::kFolder) return true;
  ASSIGN_OR_RETURN(const Entries entries, ListTree(repository, entry.id));
  for (const auto& [name, inner] : entries) {
    ASSIGN_OR_RETURN(const bool found, HasFiles(repository, inner));
    if (found) return true;
  }
  return false;
}

// Finds where the files that a tree has lost need whiteouts.
class Whiteouts {
 public:
  Whiteouts(const Repository& repository, const Id& tree)
      : repository_(repository), items_{{"", Entry{Mode::kFolder, tree}}} {}

  // The outermost part of the path at which the tree has nothing gets one, unless it is covered.
  absl::Status Remove(std::string_view path) {
    std::optional<Entry> item = items_.at("");
    std::string prefix;
    for (const std::string_view name : Split(path, '/')) {
      if (item->mode != Mode::kFolder && item->mode != Mode::kSubmodule) break;
      prefix += fmt::format("{}{}", prefix.empty() ? "" : "/", name);
      if (!items_.contains(prefix)) {
        ASSIGN_OR_RETURN(items_[prefix], Child(*item, name));
      }
      item = items_.at(prefix);
      if (!item) break;
    }
    return absl::OkStatus();
  }

  absl::Status Write(const fs::path& folder) const {
    for (const auto& [path, item] : items_) {
      if (item) continue;
      RETURN_IF_ERROR(MakeFolders((folder / path).parent_path()));
      RETURN_IF_ERROR(runner::MakeWhiteout(folder / path));
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<std::optional<Entry>> Child(const Entry& parent, std::string_view name) const {
    if (parent.mode == Mode::kSubmodule) return std::nullopt;
    ASSIGN_OR_RETURN(std::optional<Entry> child, FindChild(repository_, parent.id, name));
    if (!child) return child;
    ASSIGN_OR_RETURN(const bool written, HasFiles(repository_, *child));
    return written ? child : std::nullopt;
  }

  const Repository& repository_;
  // What the work tree has at the paths that were looked up.
  std::map<std::string, std::optional<Entry>> items_;
};

// What no later layer changes.
absl::Status WriteSkeleton(const GitFolderSpec& spec, const fs::path& git) {
  for (const char* name : {"info", "objects/info", "refs/heads", "refs/tags"}) {
    RETURN_IF_ERROR(MakeFolders(git / name));
  }
  std::string alternates;
  for (const fs::path& alternate : spec.alternates) alternates += alternate.string() + "\n";

  const std::map<std::string, std::string_view> files = {
      {"config", kConfig},
      {"info/attributes", kAttributes},
      {"objects/info/alternates", alternates},
      {"packed-refs", spec.references.tags},
      {"shallow", spec.references.shallow_edge},
  };
  for (const auto& [name, content] : files) {
    if (!content.empty()) RETURN_IF_ERROR(WriteFile(git / name, content));
  }
  return absl::OkStatus();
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

// Those are another tree's edits, and maybe another job's.
absl::Status HideEarlierPacks(const Layer& layer) {
  const fs::path folder = layer.folder / kPackFolder;
  ASSIGN_OR_RETURN(const auto names, layer.beneath.Find(kPackFolder).List());
  for (const std::string& name : names) {
    RETURN_IF_ERROR(MakeFolders(folder));
    if (!Exists(folder / name)) RETURN_IF_ERROR(runner::MakeWhiteout(folder / name));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status WriteWorkTree(const Repository& repository, const Id& tree, const Layer& layer,
                           uint64_t max_bytes, const std::stop_token& stop) {
  // No written path lies beneath another, so nothing is ever written through a link.
  Whiteouts whiteouts(repository, tree);
  uint64_t bytes = 0;
  fs::path last_parent;
  for (const auto& [name, change] : layer.changes) {
    if (stop.stop_requested()) return absl::CancelledError("stopped");
    if (!change.after) {
      RETURN_IF_ERROR(whiteouts.Remove(name));
      continue;
    }
    std::string content;
    if (change.after->mode != Mode::kSubmodule) {
      ASSIGN_OR_RETURN(content, repository.ReadBlob(change.after->id));
    }
    bytes += content.size();
    if (bytes > max_bytes) {
      return BadInput("The tree is larger than the runner's whole cache of {} bytes.", max_bytes);
    }
    const fs::path path = layer.folder / name;
    if (path.parent_path() != last_parent) {
      last_parent = path.parent_path();
      RETURN_IF_ERROR(MakeFolders(last_parent));
    }
    RETURN_IF_ERROR(WriteEntry(path, change.after->mode, content));
  }
  return whiteouts.Write(layer.folder);
}

absl::StatusOr<KeptReferences> ReferencesToKeep(const Repository& repository) {
  KeptReferences kept;
  ASSIGN_OR_RETURN(const auto tags, repository.References("refs/tags/"));
  for (const auto& [name, id] : tags) kept.tags += fmt::format("{} {}\n", id, name);
  if (repository.shallow()) {
    ASSIGN_OR_RETURN(kept.shallow_edge, ReadFile(repository.common_folder() / "shallow"));
  }
  return kept;
}

absl::Status WriteGitFolder(const Repository& repository, const GitFolderSpec& spec,
                            const Layer& layer) {
  const fs::path git = layer.folder / ".git";
  RETURN_IF_ERROR(MakeFolders(git));
  if (layer.beneath.layers().empty()) RETURN_IF_ERROR(WriteSkeleton(spec, git));
  RETURN_IF_ERROR(
      WriteFile(git / "HEAD", spec.head.empty() ? "ref: refs/heads/main\n" : spec.head + "\n"));
  RETURN_IF_ERROR(WriteNewObjects(repository, spec, git / "objects"));
  RETURN_IF_ERROR(HideEarlierPacks(layer));
  return WriteIndex(layer.beneath.Within(".git"), layer.changes, git);
}

absl::Status BorrowEdits(Repository& repository, const runner::FolderStack& work_tree) {
  const runner::FolderStack::Item packs = work_tree.Find(kPackFolder);
  ASSIGN_OR_RETURN(const auto names, packs.List());
  for (const std::string& name : names) {
    if (name.ends_with(".idx")) RETURN_IF_ERROR(repository.ReadPack(packs.Child(name).on_host()));
  }
  return absl::OkStatus();
}

}  // namespace faultline::git
