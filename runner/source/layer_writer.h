// Writes the overlayfs layer that turns one checkout into another.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "runner/git/git_folder.h"
#include "runner/source/lfs.h"
#include "runner/source/tree_store.h"

namespace faultline::runner {

// A "part" is one repository of a checkout: the outermost one, or a submodule.
struct TreePart {
  SourceRepository* source;
  // The part's folder in the checkout. It ends with a slash, or is empty for the outermost part.
  std::string folder;
  git::GitFolderSpec spec;
};

// Returns the name under which a checkout is cached. It has "COMMIT_ID:TREE_ID " for each part,
// followed by a digest of the metadata (the order of the files' modification times, and which Git
// LFS files are missing).
std::string TreeName(const std::vector<TreePart>& parts, const TreeMetadata& metadata);

// Writes one layer. Call Plan, then FindLfsContent, then Write.
class LayerWriter {
 public:
  // Finds the files that the layer must write: those whose content, git attributes or modification
  // time differ from the checkout `beneath`, on which the layer will be stacked. `beneath` must be
  // empty or have the same parts. `steps` gives each edited file a number, and a higher number
  // gives it a later modification time. `parts` starts with the outermost part, and must outlive
  // the writer.
  static absl::StatusOr<LayerWriter> Plan(const std::vector<TreePart>& parts, EditSteps steps,
                                          TreeLayers beneath);

  // Returns the number of paths that the layer writes or removes.
  std::size_t paths() const;

  // Fetches the Git LFS content of the layer's files. Also tries again to fetch any content that
  // was unavailable when `beneath` was written.
  absl::Status FindLfsContent(LfsFinder& finder);

  // The metadata is complete only after FindLfsContent.
  const TreeMetadata& metadata() const { return metadata_; }

  // Writes the layer into `root`. No file gets a modification time in the future.
  absl::Status Write(const fs::path& root) const;

 private:
  struct PartChanges {
    const TreePart* part;
    bool has_new_commit = true;
    git::Changes files;
    LfsContent lfs;
  };

  LayerWriter() = default;

  absl::StatusOr<PartChanges> ComparePart(const TreePart& part, std::string_view name_beneath,
                                          const std::vector<std::string>& retimed) const;
  absl::Status FindLfsContent(LfsFinder& finder, PartChanges& changes);

  TreeLayers beneath_;
  TreeMetadata metadata_beneath_;
  TreeMetadata metadata_;
  std::vector<PartChanges> parts_;
};

}  // namespace faultline::runner
