#include "runner/git/git_folder.h"

#include <re2/re2.h>

#include "common/text.h"
#include "runner/git/amend.h"
#include "runner/git/packs.h"

namespace faultline::git {
namespace {

// The `.git/config` of a checkout. Its filter computes a Git LFS pointer, since a sandbox may lack
// git-lfs. Git runs the filter only on a file whose time or size differs from the index.
constexpr const char* kConfig = R"([core]
	repositoryformatversion = 0
	filemode = true
	checkStat = minimal
	trustctime = false
	excludesFile = {}
[gc]
	auto = 0
[filter "lfs"]
	clean = "file=$(mktemp) && cat >$file && \
		if test ! -s $file || head -n 1 $file | grep -q '^version https://git-lfs'; then cat $file; \
		else echo version https://git-lfs.github.com/spec/v1; \
		echo oid sha256:$(sha256sum <$file | head -c 64); echo size $(wc -c <$file); fi; rm -f $file"
)";

constexpr const char* kPackFolder = ".git/objects/pack";

// Writes the files that only the checkout's bottom overlayfs layer has, since no later layer
// changes them.
absl::Status WriteSkeleton(const GitFolderSpec& spec, const fs::path& git) {
  for (const char* name : {"info", "objects/info", "refs/heads", "refs/tags"}) {
    RETURN_IF_ERROR(MakeFolders(git / name));
  }
  std::string alternates;
  for (const fs::path& alternate : spec.alternates) alternates += alternate.string() + "\n";
  RETURN_IF_ERROR(WriteFile(git / "objects/info/alternates", alternates));
  RETURN_IF_ERROR(WriteFile(git / "info/exclude", spec.excludes));
  return WriteFile(git / "config", fmt::format(kConfig, kExcludesInside));
}

absl::Status WriteReferences(const Repository& repository, const GitFolderSpec& spec,
                             const AmendedHead& head, const fs::path& git) {
  RETURN_IF_ERROR(WriteFile(git / "HEAD", head.commit + "\n"));
  std::string tags;
  for (const auto& [name, id] : spec.tags) {
    const auto moved = head.moved_tags.find(name);
    tags += fmt::format("{} {}\n", moved == head.moved_tags.end() ? id : moved->second, name);
  }
  RETURN_IF_ERROR(WriteFile(git / "packed-refs", tags));

  if (!repository.shallow()) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::string shallow_commits, ReadFile(repository.common_folder() / "shallow"));
  // The amended copy of a shallow commit lacks its parents too.
  if (head.commit != spec.head && Contains(shallow_commits, spec.head))
    shallow_commits += head.commit + "\n";
  return WriteFile(git / "shallow", shallow_commits);
}

// Writes a pack of the objects that Faultline's edits to the commit's tree created, since no
// alternate has them.
absl::Status WriteNewObjects(const Repository& repository, const GitFolderSpec& spec,
                             const AmendedHead& head, const fs::path& object_folder) {
  if (head.new_objects.empty()) return absl::OkStatus();
  PackBuilder builder(repository);
  RETURN_IF_ERROR(builder.AddTree(spec.tree, {head.unedited_tree}));
  for (const Id& object : head.new_objects) builder.AddObject(object);
  ASSIGN_OR_RETURN(const std::string pack, builder.Finish());
  return StorePack(pack, object_folder);
}

// Hides the packs of lower layers, which hold another tree's edits and possibly another job's.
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

std::string ExcludeRules(const std::vector<fs::path>& paths) {
  static const RE2 kSpecial(R"([\\*?[ ])", RE2::Latin1);
  std::string rules;
  for (const fs::path& path : paths) {
    std::string rule = path;
    RE2::GlobalReplace(&rule, kSpecial, R"(\\\0)");
    rules += fmt::format("/{}\n", rule);
  }
  return rules;
}

absl::Status WriteGitFolder(Repository& repository, const GitFolderSpec& spec, const Layer& layer,
                            const IndexUpdates& files) {
  const fs::path git = layer.folder / ".git";
  RETURN_IF_ERROR(MakeFolders(git));
  if (layer.beneath.layers().empty()) RETURN_IF_ERROR(WriteSkeleton(spec, git));
  ASSIGN_OR_RETURN(const AmendedHead head, Amend(repository, spec.head, spec.tree, spec.tags));
  RETURN_IF_ERROR(WriteReferences(repository, spec, head, git));
  RETURN_IF_ERROR(WriteNewObjects(repository, spec, head, git / "objects"));
  RETURN_IF_ERROR(HideEarlierPacks(layer));
  return WriteIndex(layer.beneath.Within(".git"), files, git);
}

absl::Status ReadEditPacks(Repository& repository, const runner::FolderStack& work_tree) {
  const runner::FolderStack::Item packs = work_tree.Find(kPackFolder);
  ASSIGN_OR_RETURN(const auto names, packs.List());
  for (const std::string& name : names) {
    if (name.ends_with(".idx")) RETURN_IF_ERROR(repository.ReadPack(packs.Child(name).on_host()));
  }
  return absl::OkStatus();
}

}  // namespace faultline::git
