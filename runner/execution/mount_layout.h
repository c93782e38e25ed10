#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/files.h"
#include "runner/execution/toolchain.h"
#include "runner/overlay/checkout.h"
#include "runner/sandbox/mounts.h"

namespace faultline::runner {

// What a step sees: a read-only toolchain, and writable volumes such as the tree and home. Each
// volume is a stack of layers, and a step's changes to all of them make one new layer: a folder
// with a subfolder for each volume.
class MountLayout {
 public:
  // An empty tree at `tree_inside`, as `setup` finds it.
  MountLayout(std::vector<Mount> toolchain, fs::path tree_inside, bool overlays);

  // A cache can be writable only where there are overlays: it is too large to copy for each run.
  void AddCache(const PackageCache& cache, bool writable);
  void AddMount(Mount mount) { fixed_.push_back(std::move(mount)); }
  void AddCheckout(const Checkout& checkout);
  // Shows a path of the working copy, which is at `tree_inside`, unless the tree has its own.
  // Returns whether it did.
  bool Borrow(const fs::path& relative);
  // Likewise for a file, with this content in place of its own.
  void BorrowAs(const fs::path& relative, std::string content);
  // Makes a folder that is shown read-only writable, where there are overlays.
  void MakeWritable(const fs::path& folder);
  // Shows a writable folder that starts empty, whatever another volume has there.
  void AddEmptyVolume(const fs::path& inside) { volumes_[inside] = {}; }
  // Shows a folder of the checkout at a second path too. Both are relative to the tree.
  void AddAlias(const fs::path& alias, const fs::path& folder);
  // Puts what an earlier step changed on top.
  void AddLayer(const fs::path& layer);

  bool has_overlays() const { return overlays_; }
  const fs::path& tree_inside() const { return tree_inside_; }
  const std::vector<fs::path>& borrowed() const { return borrowed_; }

  // Differs between layouts whose layers cannot be exchanged.
  std::string CacheKey() const;

  // The mounts for a step that works in this scratch folder.
  absl::StatusOr<std::vector<Mount>> Mounts(const fs::path& scratch) const;

  // Where that step's changes to the tree go. Files that are put there first are part of the tree.
  fs::path TreeChanges(const fs::path& scratch) const;

  // Moves the finished step's changes into an empty folder, as a layer.
  absl::Status KeepChanges(const fs::path& scratch, const fs::path& layer) const;

 private:
  bool IsCheckout(const fs::path& layer) const;
  bool TreeHas(const fs::path& relative) const;
  absl::StatusOr<std::vector<fs::path>> TreeLayers(const fs::path& scratch) const;

  fs::path tree_inside_;
  bool overlays_;
  std::vector<Mount> fixed_;
  // The layers of each, bottom first, by its path inside.
  std::map<fs::path, std::vector<fs::path>> volumes_;
  // Among the layers of the tree, its bottom one stands for all of it.
  FolderStack checkout_;
  std::vector<fs::path> borrowed_;
  // Those of the borrowed paths that are no folders, and so are copied.
  std::vector<fs::path> borrowed_files_;
  // The content of those that are shown altered.
  std::map<fs::path, std::string> altered_files_;
};

}  // namespace faultline::runner
