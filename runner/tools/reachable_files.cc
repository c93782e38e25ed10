#include "runner/tools/reachable_files.h"

#include <utility>

namespace faultline::runner {

std::set<fs::path> FindReachableFiles(std::vector<fs::path> start, std::size_t max_files,
                                      const ReferenceFinder& find_references) {
  std::set<fs::path> reached(start.begin(), start.end());
  std::vector<fs::path> pending = std::move(start);
  while (!pending.empty() && reached.size() <= max_files) {
    const fs::path file = std::move(pending.back());
    pending.pop_back();
    for (fs::path& next : find_references(file)) {
      if (reached.insert(next).second) pending.push_back(std::move(next));
    }
  }
  return reached;
}

}  // namespace faultline::runner
