#include "runner/source/recent_trees.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxRecentTrees = 1000;

}  // namespace

absl::StatusOr<std::optional<std::string>> RecentTrees::FindNearest(const Tree& tree,
                                                                    const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!recorded_.wait(lock, stop, [&] { return !awaited_families_.contains(tree.family); })) {
    return absl::CancelledError("stopped");
  }
  std::optional<std::string> latest;
  for (const Tree& other : trees_) {
    if (other.family != tree.family) continue;
    if (other.head == tree.head) return other.name;
    if (!latest) latest = other.name;
  }
  if (!latest) awaited_families_.insert(tree.family);
  return latest;
}

void RecentTrees::RecordUse(const Tree& tree) {
  const std::lock_guard lock(mutex_);
  std::erase(trees_, tree);
  trees_.push_front(tree);
  if (trees_.size() > kMaxRecentTrees) trees_.pop_back();
  if (awaited_families_.erase(tree.family) > 0) recorded_.notify_all();
}

}  // namespace faultline::runner
