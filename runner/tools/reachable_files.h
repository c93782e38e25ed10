// Follows references between files, such as imports and includes.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// Returns the files that one file refers to directly.
using ReferenceFinder = std::function<std::vector<fs::path>(const fs::path& file)>;

// Returns `start` and the files that it refers to, directly or indirectly. Stops following
// references once the result has more than `max_files` files.
std::set<fs::path> FindReachableFiles(std::vector<fs::path> start, std::size_t max_files,
                                      const ReferenceFinder& find_references);

}  // namespace faultline::runner
