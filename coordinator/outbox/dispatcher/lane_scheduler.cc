#include "coordinator/outbox/dispatcher/lane_scheduler.h"

#include <tuple>

#include "coordinator/store/keys.h"

namespace faultline::coordinator {

void LaneScheduler::Wake(const std::string& lane) {
  resting_.Clear(lane);
  const auto [found, added] = active_.try_emplace(lane, State::kReady);
  if (added) shares_[keys::TenantIn(lane)].ready.push_back(lane);
  if (found->second == State::kTaken) found->second = State::kTakenAndWoken;
}

std::optional<std::string> LaneScheduler::Take(absl::Time now) {
  for (const std::string& lane : resting_.TakeDue(now)) Wake(lane);

  const auto rank = [](const Share& share) { return std::tie(share.taken, share.last_turn); };
  Share* next = nullptr;
  for (auto& [tenant, share] : shares_) {
    if (share.ready.empty() || share.taken >= workers_per_tenant_) continue;
    if (next == nullptr || rank(share) < rank(*next)) next = &share;
  }
  if (next == nullptr) return std::nullopt;

  std::string lane = std::move(next->ready.front());
  next->ready.pop_front();
  ++next->taken;
  next->last_turn = ++turns_;
  active_[lane] = State::kTaken;
  return lane;
}

void LaneScheduler::Release(const std::string& lane, absl::Time again) {
  if (active_.extract(lane).mapped() == State::kTakenAndWoken) {
    Wake(lane);
  } else if (again != absl::InfiniteFuture()) {
    resting_.Set(lane, again);
  }
  const auto share = shares_.find(keys::TenantIn(lane));
  if (--share->second.taken == 0 && share->second.ready.empty()) shares_.erase(share);
}

}  // namespace faultline::coordinator
