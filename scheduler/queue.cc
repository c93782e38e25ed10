#include "scheduler/queue.h"

namespace faultline::scheduler {

bool Queue::Tenant::Admits(Priority priority) const {
  return running < allowance.tasks &&
         (priority != Priority::kWeekly || running_weekly < allowance.weekly_tasks);
}

std::optional<Queue::Turn> Queue::TurnOf(const std::string& name, const Tenant& tenant) {
  if (tenant.lanes.empty()) return std::nullopt;
  const Priority best = tenant.lanes.begin()->first.priority;
  if (!tenant.Admits(best)) return std::nullopt;
  return Turn(best == Priority::kWeekly, tenant.running, tenant.last_served, name);
}

template <typename Change>
void Queue::Update(const std::string& name, Change change) {
  Tenant& tenant = tenants_[name];
  if (const std::optional<Turn> turn = TurnOf(name, tenant)) turns_.erase(*turn);
  change(tenant);
  if (std::optional<Turn> turn = TurnOf(name, tenant)) turns_.insert(*std::move(turn));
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
  if (offer.hosted()) {
    for (auto turn = turns_.begin(); !task && turn != turns_.end(); ++turn) {
      task = First(std::get<std::string>(*turn), offer);
    }
  } else {
    task = First(offer.tenant, offer);
  }
  if (task) {
    Remove(*task);
    Update(task->tenant, [this](Tenant& tenant) { tenant.last_served = ++served_; });
  }
  return task;
}

void Queue::SetAllowance(const std::string& tenant, Allowance allowance) {
  Update(tenant, [allowance](Tenant& state) { state.allowance = allowance; });
}

bool Queue::Admits(const std::string& tenant, Priority priority) const {
  const auto found = tenants_.find(tenant);
  return found == tenants_.end() || found->second.Admits(priority);
}

int Queue::running(const std::string& tenant) const {
  const auto found = tenants_.find(tenant);
  return found == tenants_.end() ? 0 : found->second.running;
}

std::map<std::string, std::size_t> Queue::Backlog() const {
  std::map<std::string, std::size_t> backlog;
  for (const auto& [name, tenant] : tenants_) {
    for (const auto& [needs, tickets] : tenant.lanes) backlog[needs.pool] += tickets.size();
  }
  return backlog;
}

void Queue::Count(const std::string& tenant, Priority priority, int change) {
  Update(tenant, [&](Tenant& state) {
    state.running += change;
    if (priority == Priority::kWeekly) state.running_weekly += change;
  });
}

std::optional<TaskId> Queue::First(const std::string& tenant, const Offer& offer) const {
  const auto found = tenants_.find(tenant);
  if (found == tenants_.end()) return std::nullopt;

  std::optional<std::pair<Priority, Ticket>> first;
  for (const auto& [needs, tickets] : found->second.lanes) {
    const std::pair head(needs.priority, *tickets.begin());
    if (first && *first < head) continue;
    if (found->second.Admits(needs.priority) && Match(offer, tenant, needs) == Mismatch::kNone) {
      first = head;
    }
  }
  if (!first) return std::nullopt;
  return TaskId{tenant, first->second.first, first->second.second};
}

}  // namespace faultline::scheduler
