#include "common/concurrency/budget.h"

#include <map>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "common/overload.h"

namespace faultline {

struct Budget::State {
  explicit State(Limits given) : limits(std::move(given)) {}

  const Limits limits;
  absl::Mutex mutex;
  std::size_t used ABSL_GUARDED_BY(mutex) = 0;
  // The amount in use by each holder. A holder with none has no entry.
  std::map<std::string, std::size_t> held ABSL_GUARDED_BY(mutex);
};

Budget::Budget(Limits limits) : state_(std::make_shared<State>(std::move(limits))) {}

Budget::Reservation::Reservation(std::shared_ptr<State> state, std::string holder)
    : state_(std::move(state)), holder_(std::move(holder)) {}

Budget::Reservation::Reservation(Reservation&& other) noexcept
    : state_(std::move(other.state_)),
      holder_(std::move(other.holder_)),
      amount_(std::exchange(other.amount_, 0)) {}

Budget::Reservation& Budget::Reservation::operator=(Reservation&& other) noexcept {
  Release();
  state_ = std::move(other.state_);
  holder_ = std::move(other.holder_);
  amount_ = std::exchange(other.amount_, 0);
  return *this;
}

absl::Status Budget::Reservation::Grow(std::size_t amount) {
  if (!state_ || amount == 0) return absl::OkStatus();
  const Limits& limits = state_->limits;
  const absl::MutexLock lock(&state_->mutex);
  const auto found = state_->held.find(holder_);
  const std::size_t held = amount + (found == state_->held.end() ? 0 : found->second);
  if (held > limits.share) {
    return Overloaded(
        fmt::format("the tenant is at its limit of {} {}", limits.share, limits.unit));
  }
  const bool is_light = held <= limits.share / 16;
  if (state_->used + amount > (is_light ? limits.total : limits.total / 4 * 3)) {
    return Overloaded(fmt::format("the coordinator has too many {}", limits.unit));
  }
  state_->held[holder_] = held;
  state_->used += amount;
  amount_ += amount;
  return absl::OkStatus();
}

void Budget::Reservation::ForceGrow(std::size_t amount) {
  if (!state_ || amount == 0) return;
  const absl::MutexLock lock(&state_->mutex);
  state_->held[holder_] += amount;
  state_->used += amount;
  amount_ += amount;
}

void Budget::Reservation::Release() {
  if (amount_ == 0) return;
  const absl::MutexLock lock(&state_->mutex);
  const auto held = state_->held.find(holder_);
  held->second -= amount_;
  if (held->second == 0) state_->held.erase(held);
  state_->used -= std::exchange(amount_, 0);
}

}  // namespace faultline
