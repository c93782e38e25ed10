// Writing the layer that turns one tree on disk into another.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "runner/git/git_folder.h"
#include "runner/source/lfs.h"
#include "runner/source/tree_store.h"

namespace faultline::runner {

// One repository of a tree: the outermost, or a submodule.
struct TreePart {
  SourceRepository* source;
  // Empty, or ends with a slash.
  std::string folder;
  git::GitFolderSpec spec;
};

// "HEAD:TREE " for each part, and then the digest of the notes.
std::string TreeName(const std::vector<TreePart>& parts, const TreeMetadata& metadata);

class LayerWriter {
 public:
  // Finds the files whose content, attributes or time differ from those of `beneath`, which is
  // empty or has the same parts. The outermost part comes first, and the parts must outlive this.
  static absl::StatusOr<LayerWriter> Plan(const std::vector<TreePart>& parts, EditSteps steps,
                                          TreeLayers beneath);

  // How many paths the layer writes or removes.
  std::size_t paths() const;

  // Gets the Git LFS content of those files, and what it can of that which `beneath` lacks.
  absl::Status FindLfsContent(LfsFinder& finder);

  // Complete once FindLfsContent has been called.
  const TreeMetadata& metadata() const { return metadata_; }

  // No file's time is in the future.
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
