#include "runner/source/checkouts.h"

#include "common/ids.h"
#include "common/text.h"
#include "runner/git/trees.h"
#include "runner/git/work_tree.h"
#include "runner/source/edits.h"
#include "runner/source/tree_store.h"

namespace faultline::runner {
namespace {

// Each slows a run's mount and its lookups a little, and all their paths must fit in one page.
constexpr std::size_t kMostLayers = 8;

// Puts together one checkout from the repositories that it takes: the outermost and its submodules.
class Assembly {
 public:
  explicit Assembly(const SourceContext& context) : context_(context), scope_(BootId()) {}

  // The source must outlive this.
  absl::Status Add(Source& source, const std::string& path, git::GitFolderSpec spec) {
    for (const fs::path& outside : source.git().object_folders()) {
      const fs::path inside = fmt::format("/run/faultline/git/{}", object_folders_.size());
      object_folders_.push_back({outside, inside});
      spec.alternates.push_back(inside);
    }
    for (auto& pin : source.pins()) pins_.push_back(std::move(pin));

    ASSIGN_OR_RETURN(spec.references, git::ReferencesToKeep(source.git()));
    scope_ = Sha256(fmt::format("{} {} {} {} {}", scope_, spec.alternates.size(),
                                Sha256(spec.references.tags), Sha256(spec.references.shallow_edge),
                                path));
    name_ += fmt::format("{}:{} ", spec.head, spec.tree);
    parts_.push_back({&source.git(), path, std::move(spec)});
    return absl::OkStatus();
  }

  absl::StatusOr<Checkout> Finish(RecentTrees& recent) && {
    if (context_.task.needs_fresh_tree) scope_ += recent.id();
    const TreeStore store(context_.cache, context_.task, scope_);
    const RecentTrees::Tree tree = {
        .family = fmt::format("{} {} {}", context_.task.tenant, scope_, context_.repository),
        .head = parts_.front().spec.head,
        .name = name_};
    absl::StatusOr<TreeLayers> layers = store.Find(name_);
    if (layers->empty()) {
      ASSIGN_OR_RETURN(const std::optional<std::string> near,
                       recent.Near(tree, context_.task.stop));
      layers = Make(store, near ? store.Find(*near) : TreeLayers());
    }
    recent.Note(tree);
    RETURN_IF_ERROR(layers.status());

    for (const TreeLayer& layer : *layers) pins_.push_back(layer.entry.pin);
    return Checkout{.tree_id = parts_.front().spec.tree,
                    .files = FilesOf(*layers),
                    .object_folders = std::move(object_folders_),
                    .pin = std::make_shared<Pins>(std::move(pins_))};
  }

 private:
  using Pins = std::vector<std::shared_ptr<const void>>;

  struct Part {
    git::Repository* repository;
    std::string path;
    git::GitFolderSpec spec;
  };

  // What it takes to turn some layers into our tree.
  struct Difference {
    TreeLayers beneath;
    // For each part. Nothing if even its `.git` is the same.
    std::vector<std::optional<git::Changes>> changes;
    std::size_t paths = 0;
  };

  absl::StatusOr<TreeLayers> Make(const TreeStore& store, TreeLayers near) const {
    if (!near.empty() && near.back().name == name_) return near;
    if (!near.empty()) {
      absl::StatusOr<TreeLayers> layers = MakeOn(store, std::move(near));
      // The other tree may be of a commit that this task lacks, or no layer may be able to say
      // what differs.
      if (!absl::IsNotFound(layers.status()) && !absl::IsUnimplemented(layers.status())) {
        return layers;
      }
    }
    return MakeOn(store, {});
  }

  absl::StatusOr<TreeLayers> MakeOn(const TreeStore& store, TreeLayers near) const {
    ASSIGN_OR_RETURN(Difference difference, DifferenceFrom(near));
    // A layer that is no larger than the new one is merged into it. So layers get thinner towards
    // the top, a path is written again only a few times, and a tree that is all new is whole.
    std::size_t paths = difference.paths;
    while (!near.empty() && (near.back().paths <= paths || near.size() >= kMostLayers)) {
      paths += near.back().paths;
      near.pop_back();
    }
    if (near.size() < difference.beneath.size()) {
      ASSIGN_OR_RETURN(difference, DifferenceFrom(near));
    }
    return store.Add(name_, near, [&](const fs::path& root) { return Write(difference, root); });
  }

  absl::StatusOr<Difference> DifferenceFrom(const TreeLayers& beneath) const {
    Difference difference = {.beneath = beneath};
    const FolderStack files = FilesOf(beneath);
    const std::vector<std::string_view> ours = Split(name_, ' ');
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const Part& part = parts_[index];
      std::optional<git::Changes>& changes = difference.changes.emplace_back();
      git::Id before = git::kEmptyTree;
      if (!beneath.empty()) {
        const std::string_view theirs = Split(beneath.back().name, ' ').at(index);
        if (theirs == ours[index]) continue;
        before = Split(theirs, ':').back();
        RETURN_IF_ERROR(git::BorrowEdits(*part.repository, files.Within(part.path)));
      }
      ASSIGN_OR_RETURN(changes, git::Compare(*part.repository, before, part.spec.tree));
      difference.paths += changes->size();
    }
    return difference;
  }

  absl::StatusOr<std::size_t> Write(const Difference& difference, const fs::path& root) const {
    const FolderStack beneath = FilesOf(difference.beneath);
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const Part& part = parts_[index];
      const std::optional<git::Changes>& changes = difference.changes[index];
      if (!changes) continue;
      const git::Layer layer = {root / part.path, beneath.Within(part.path), *changes};
      RETURN_IF_ERROR(git::WriteWorkTree(*part.repository, part.spec.tree, layer,
                                         context_.cache.max_bytes(), context_.task.stop));
      RETURN_IF_ERROR(git::WriteGitFolder(*part.repository, part.spec, layer));
    }
    return difference.paths;
  }

  SourceContext context_;
  // A digest of what all trees of a stack have in common: their parts' paths, tags and alternates.
  std::string scope_;
  // "HEAD:TREE " for each part.
  std::string name_;
  std::vector<Part> parts_;
  std::vector<Checkout::ObjectFolder> object_folders_;
  Pins pins_;
};

}  // namespace

absl::StatusOr<Checkout> CheckOutTree(Source& source, SubmoduleFinder& finder, RecentTrees& recent,
                                      const v1::TreeSpec& spec) {
  git::GitFolderSpec outermost;
  if (!spec.commit().empty()) {
    ASSIGN_OR_RETURN(const git::Commit commit, source.Resolve(spec.commit()));
    outermost.head = commit.id;
  }
  ASSIGN_OR_RETURN(outermost.tree, BuildTree(source, spec));

  Assembly assembly(source.context());
  RETURN_IF_ERROR(assembly.Add(source, "", outermost));
  ASSIGN_OR_RETURN(std::vector<Submodule> submodules, finder.Find(source, outermost.tree));
  for (Submodule& submodule : submodules) {
    if (submodule.source) {
      RETURN_IF_ERROR(assembly.Add(*submodule.source, submodule.path,
                                   {.head = submodule.commit.id, .tree = submodule.commit.tree}));
    } else if (source.context().task.log) {
      source.context().task.log(fmt::format("faultline: the submodule {} is left empty: {}\n",
                                            submodule.path, submodule.problem));
    }
  }
  return std::move(assembly).Finish(recent);
}

}  // namespace faultline::runner
