// Turns a TreeSpec (a commit and edits to it) into a checkout on disk.
#pragma once

#include "runner/overlay/checkout.h"
#include "runner/source/lfs.h"
#include "runner/source/recent_trees.h"
#include "runner/source/submodules.h"

namespace faultline::runner {

// Returns the checkout from the cache, or writes it there. A new checkout is stored as an overlayfs
// layer on a recent one if that is less work.
absl::StatusOr<Checkout> CheckOutTree(SourceRepository& source, SubmoduleFinder& submodule_finder,
                                      LfsFinder& lfs_finder, RecentTrees& recent,
                                      const v1::TreeSpec& spec);

}  // namespace faultline::runner
