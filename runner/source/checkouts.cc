#include "runner/source/checkouts.h"

#include "runner/git/trees.h"
#include "runner/git/work_tree.h"
#include "runner/source/edits.h"

namespace faultline::runner {
namespace {

// Puts together one checkout from the repositories that it takes: the outermost and its submodules.
class Assembly {
 public:
  explicit Assembly(const SourceContext& context) : context_(context), identity_(BootId()) {}

  // The source must outlive this.
  absl::Status Add(Source& source, const std::string& path, git::GitFolderSpec spec) {
    for (const fs::path& outside : source.git().object_folders()) {
      const fs::path inside = fmt::format("/run/faultline/git/{}", object_folders_.size());
      object_folders_.push_back({outside, inside});
      spec.alternates.push_back(inside);
    }
    for (auto& pin : source.pins()) pins_.push_back(std::move(pin));

    ASSIGN_OR_RETURN(const std::string fingerprint, git::GitFolderFingerprint(source.git()));
    identity_ += fmt::format("\n{} {} {} {} {}", spec.head, spec.tree, spec.alternates.size(),
                             fingerprint, path);
    parts_.push_back({&source.git(), path, std::move(spec)});
    return absl::OkStatus();
  }

  absl::StatusOr<Checkout> Finish() && {
    ASSIGN_OR_RETURN(
        Cache::Entry entry,
        context_.cache.Get({context_.task.tenant, "checkout", identity_}, context_.task.stop,
                           [this](const fs::path& folder) { return Write(folder); }));
    pins_.push_back(std::move(entry.pin));
    return Checkout{.tree_id = parts_.front().spec.tree,
                    .folder = std::move(entry.folder),
                    .object_folders = std::move(object_folders_),
                    .pin = std::make_shared<Pins>(std::move(pins_))};
  }

 private:
  using Pins = std::vector<std::shared_ptr<const void>>;

  struct Part {
    const git::Repository* repository;
    std::string path;
    git::GitFolderSpec spec;
  };

  absl::Status Write(const fs::path& root) const {
    for (const Part& part : parts_) {
      const fs::path folder = root / part.path;
      RETURN_IF_ERROR(git::WriteWorkTree(*part.repository, part.spec.tree, folder,
                                         context_.cache.max_bytes(), context_.task.stop));
      RETURN_IF_ERROR(git::WriteGitFolder(*part.repository, part.spec, folder));
    }
    return absl::OkStatus();
  }

  SourceContext context_;
  std::string identity_;
  std::vector<Part> parts_;
  std::vector<Checkout::ObjectFolder> object_folders_;
  Pins pins_;
};

}  // namespace

absl::StatusOr<Checkout> CheckOutTree(Source& source, SubmoduleFinder& finder,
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
  return std::move(assembly).Finish();
}

}  // namespace faultline::runner
