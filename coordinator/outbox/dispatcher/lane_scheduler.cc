#include "coordinator/outbox/dispatcher/lane_scheduler.h"

#include <tuple>

#include "coordinator/store/keys.h"

namespace faultline::coordinator {

void LaneScheduler::Wake(const std::string& lane) {
  sleeping_.Clear(lane);
  const auto [found, added] = active_.try_emplace(lane, State::kReady);
  if (added) tenants_[keys::TenantIn(lane)].ready.push_back(lane);
  if (found->second == State::kTaken) found->second = State::kTakenAndWoken;
}

std::optional<std::string> LaneScheduler::Take(absl::Time now) {
  for (const std::string& lane : sleeping_.TakeDue(now)) Wake(lane);

  const auto rank = [](const TenantLanes& lanes) { return std::tie(lanes.taken, lanes.last_take); };
  TenantLanes* next = nullptr;
  for (auto& [tenant, lanes] : tenants_) {
    if (lanes.ready.empty() || lanes.taken >= workers_per_tenant_) continue;
    if (next == nullptr || rank(lanes) < rank(*next)) next = &lanes;
  }
  if (next == nullptr) return std::nullopt;

  std::string lane = std::move(next->ready.front());
  next->ready.pop_front();
  ++next->taken;
  next->last_take = ++take_count_;
  active_[lane] = State::kTaken;
  return lane;
}

void LaneScheduler::Release(const std::string& lane, absl::Time wake_at) {
  if (active_.extract(lane).mapped() == State::kTakenAndWoken) {
    Wake(lane);
  } else if (wake_at != absl::InfiniteFuture()) {
    sleeping_.Set(lane, wake_at);
  }
  const auto lanes = tenants_.find(keys::TenantIn(lane));
  if (--lanes->second.taken == 0 && lanes->second.ready.empty()) tenants_.erase(lanes);
}

}  // namespace faultline::coordinator
