#include "scheduler/queue.h"

namespace faultline::scheduler {

template <typename Change>
void Queue::Update(const std::string& name, Change change) {
  Tenant& tenant = tenants_[name];
  turns_.erase({tenant.running, tenant.last_served, name});
  change(tenant);
  if (!tenant.lanes.empty()) turns_.emplace(tenant.running, tenant.last_served, name);
}

void Queue::Add(const TaskId& task, const Needs& needs) {
  Update(task.tenant, [&](Tenant& tenant) { tenant.lanes[needs].emplace(task.job, task.number); });
}

void Queue::Remove(const TaskId& task) {
  Update(task.tenant, [&](Tenant& tenant) {
    for (auto& [needs, tickets] : tenant.lanes) tickets.erase({task.job, task.number});
    std::erase_if(tenant.lanes, [](const auto& lane) { return lane.second.empty(); });
  });
}

std::optional<TaskId> Queue::Take(const Offer& offer) {
  std::optional<TaskId> task;
  if (!offer.tenant.empty()) {
    task = First(offer.tenant, offer);
  } else {
    for (auto turn = turns_.begin(); !task && turn != turns_.end(); ++turn) {
      task = First(std::get<std::string>(*turn), offer);
    }
  }
  if (task) {
    Remove(*task);
    Update(task->tenant, [this](Tenant& tenant) { tenant.last_served = ++served_; });
  }
  return task;
}

int Queue::running(const std::string& tenant) const {
  const auto found = tenants_.find(tenant);
  return found == tenants_.end() ? 0 : found->second.running;
}

void Queue::AdjustRunning(const std::string& tenant, int change) {
  Update(tenant, [change](Tenant& state) { state.running += change; });
}

std::optional<TaskId> Queue::First(const std::string& tenant, const Offer& offer) const {
  const auto found = tenants_.find(tenant);
  if (found == tenants_.end()) return std::nullopt;

  std::optional<Ticket> first;
  for (const auto& [needs, tickets] : found->second.lanes) {
    if ((!first || *tickets.begin() < *first) && Meets(offer, needs)) first = *tickets.begin();
  }
  if (!first) return std::nullopt;
  return TaskId{tenant, first->first, first->second};
}

}  // namespace faultline::scheduler
