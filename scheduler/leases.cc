#include "scheduler/leases.h"

namespace faultline::scheduler {

void Leases::Grant(const TaskId& task, const std::string& runner, uint32_t attempt,
                   absl::Time now) {
  leases_[task] = {.runner = runner, .attempt = attempt};
  by_runner_[runner].insert(task);
  Renew(task, now);
}

bool Leases::IsCurrent(const TaskId& task, const std::string& runner, uint32_t attempt) const {
  const auto found = leases_.find(task);
  if (found == leases_.end()) return false;
  return found->second.runner == runner && found->second.attempt == attempt;
}

void Leases::Renew(const TaskId& task, absl::Time now) {
  leases_.at(task).renewed = now;
  expiry_.Set(task, now + duration_);
}

void Leases::Release(const TaskId& task) {
  const auto held = by_runner_.find(Of(task).runner);
  held->second.erase(task);
  if (held->second.empty()) by_runner_.erase(held);
  expiry_.Clear(task);
  leases_.erase(task);
}

std::vector<TaskId> Leases::HeldBy(const std::string& runner) const {
  const auto held = by_runner_.find(runner);
  if (held == by_runner_.end()) return {};
  return {held->second.begin(), held->second.end()};
}

}  // namespace faultline::scheduler
