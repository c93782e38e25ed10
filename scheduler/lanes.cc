#include "scheduler/lanes.h"

namespace faultline::scheduler {
namespace {

// A search saves its position only if it skipped this many lanes (groups of tasks with equal
// requirements). Checking fewer lanes again is cheaper than storing a position for every runner and
// tenant.
constexpr std::size_t kMinLanesToSavePosition = 8;

}  // namespace

void Lanes::Add(const TaskKey& task, const Requirements& requirements, uint64_t place) {
  const auto [entry, is_new] = by_requirements_.try_emplace(requirements, place);
  const LaneId id = entry->second;
  if (is_new) {
    lanes_[id] = {.requirements = requirements, .place = place};
    order_[{requirements.priority, place}] = id;
  }
  lanes_.at(id).tasks.insert(task);
  lane_of_[task] = id;
}

void Lanes::Remove(const TaskKey& task, uint64_t place) {
  const auto found = lane_of_.find(task);
  if (found == lane_of_.end()) return;
  const LaneId id = found->second;
  lane_of_.erase(found);
  Lane& lane = lanes_.at(id);
  const bool was_first = *lane.tasks.begin() == task;
  lane.tasks.erase(task);

  if (lane.tasks.empty()) {
    order_.erase({lane.requirements.priority, lane.place});
    by_requirements_.erase(lane.requirements);
    lanes_.erase(id);
  } else if (lanes_.size() > kMaxLanesPerSearch && was_first &&
             lane.tasks.begin()->first != task.first) {
    // The job at the front of this lane has no task left in it, so move the lane to the back.
    // Otherwise a lane that never empties could keep searches from reaching lanes beyond
    // kMaxLanesPerSearch.
    order_.erase({lane.requirements.priority, std::exchange(lane.place, place)});
    order_[{lane.requirements.priority, place}] = id;
  }
}

std::optional<Lanes::TaskKey> Lanes::Find(const Offer& offer, const std::string& tenant,
                                          Priority priority) const {
  auto& resume_at = offer.search.resume_at;
  const auto saved = resume_at.find({tenant, priority});
  uint64_t resume = saved == resume_at.end() ? 0 : saved->second;

  std::optional<TaskKey> oldest;
  std::size_t checked = 0;
  std::size_t skipped = 0;
  for (auto next = order_.lower_bound({priority, resume});
       next != order_.end() && next->first.first == priority; ++next) {
    if (++checked > kMaxLanesPerSearch) {
      if (!oldest) offer.search.hit_lane_limit = true;
      break;
    }
    const Lane& lane = lanes_.at(next->second);
    // This lane has no task older than the one already found, so it need not be matched.
    if (oldest && *oldest < *lane.tasks.begin()) continue;
    if (Match(offer, tenant, lane.requirements) == Mismatch::kNone) {
      oldest = *lane.tasks.begin();
    } else if (!oldest) {
      resume = lane.place + 1;
      ++skipped;
    }
  }
  if (skipped >= kMinLanesToSavePosition) resume_at[{tenant, priority}] = resume;
  return oldest;
}

const Requirements* Lanes::RequirementsOf(const TaskKey& task) const {
  const auto found = lane_of_.find(task);
  return found == lane_of_.end() ? nullptr : &lanes_.at(found->second).requirements;
}

void Lanes::AddTasksByPool(std::map<std::string, std::size_t>& counts) const {
  for (const auto& [id, lane] : lanes_) counts[lane.requirements.pool] += lane.tasks.size();
}

}  // namespace faultline::scheduler
