#pragma once

#include "runner/source/checkout.h"
#include "runner/source/submodules.h"

namespace faultline::runner {

// Finds the tree in the cache, or puts it there.
absl::StatusOr<Checkout> CheckOutTree(Source& source, SubmoduleFinder& finder,
                                      const v1::TreeSpec& spec);

}  // namespace faultline::runner
