// How trees are kept in the cache: each is a layer, either whole or the changes to another tree.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runner/cache/cache.h"
#include "runner/overlay/folder_stack.h"
#include "runner/source/edit_steps.h"
#include "runner/task/context.h"

namespace faultline::runner {

struct TreeLayer {
  // One line that tells the tree from the others of its store.
  std::string name;
  // Tells this layer from one that is made for the same tree after it is evicted.
  std::string serial;
  // How many paths it writes or removes.
  std::size_t paths = 0;
  Cache::Entry entry;
};

// The layers of one tree, the whole one first. They stay in the cache for as long as this lives.
using TreeLayers = std::vector<TreeLayer>;

FolderStack FilesOf(const TreeLayers& layers);

// What a tree on disk has besides its git tree, and a layer on it may have to undo.
struct TreeMetadata {
  // Differs between notes that have other paths or steps.
  std::string Digest() const;

  EditSteps steps;
  // The Git LFS files whose content is missing, and why, by path.
  std::map<std::string, std::string> missing_lfs_files;
  // The same as errors. They are not stored, as each gap is examined again for each checkout.
  std::map<std::string, absl::Status> lfs_errors;
};

// Empty for no layers.
absl::StatusOr<TreeMetadata> ReadMetadata(const TreeLayers& layers);

class TreeStore {
 public:
  // Writes a layer's files into an empty folder, and returns the number of paths.
  using Write = std::function<absl::StatusOr<std::size_t>(const fs::path& folder)>;

  // `scope` is all that a tree depends on besides its name. The references must outlive this.
  TreeStore(const Cache& cache, const TaskContext& task, std::string scope)
      : cache_(cache), task_(task), scope_(std::move(scope)) {}

  // Empty unless all of the tree's layers are there.
  TreeLayers Find(const std::string& name) const;

  // Stores the tree as a layer on `beneath`, or whole if that is empty, unless another caller has.
  // NotFound if it was once stored on layers that are gone, and can now only be stored whole.
  absl::StatusOr<TreeLayers> Add(const std::string& name, const TreeMetadata& metadata,
                                 const TreeLayers& beneath, const Write& write) const;

 private:
  Cache::Key KeyOf(const std::string& name, bool whole) const;

  const Cache& cache_;
  const TaskContext& task_;
  std::string scope_;
};

}  // namespace faultline::runner
