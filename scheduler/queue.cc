#include "scheduler/queue.h"

namespace faultline::scheduler {

bool Queue::Tenant::Admits(Priority priority) const {
  return running < limits.tasks &&
         (priority != Priority::kWeekly || running_weekly < limits.weekly_tasks);
}

std::optional<Queue::Rank> Queue::RankOf(const std::string& name, const Tenant& tenant) {
  if (tenant.lanes.tasks() == 0) return std::nullopt;
  const Priority best = tenant.lanes.best_priority();
  if (!tenant.Admits(best)) return std::nullopt;
  return Rank(best == Priority::kWeekly, tenant.running_hosted, tenant.last_served, name);
}

template <typename Change>
void Queue::Update(const std::string& name, Change change) {
  Tenant& tenant = tenants_[name];
  const std::optional<Rank> before = RankOf(name, tenant);
  change(tenant);
  std::optional<Rank> after = RankOf(name, tenant);
  if (before == after) return;
  if (before) ranks_.erase(*before);
  if (after) ranks_.insert(*std::move(after));
}

void Queue::Add(const TaskId& task, const Requirements& requirements) {
  Update(task.tenant, [&](Tenant& tenant) {
    tenant.lanes.Add({task.job, task.number}, requirements, ++last_place_);
  });
}

void Queue::Remove(const TaskId& task) {
  Update(task.tenant,
         [&](Tenant& tenant) { tenant.lanes.Remove({task.job, task.number}, ++last_place_); });
}

std::optional<TaskId> Queue::Take(const Offer& offer) {
  offer.search.hit_lane_limit = false;
  const std::optional<Choice> choice =
      offer.hosted() ? ChooseAcrossTenants(offer) : ChooseWithinTenant(offer.tenant, offer);
  if (!choice) return std::nullopt;
  Remove(choice->task);
  if (offer.hosted()) {
    Update(choice->task.tenant, [this](Tenant& tenant) { tenant.last_served = ++served_; });
  }
  return choice->task;
}

const Requirements* Queue::RequirementsOf(const TaskId& task) const {
  const auto found = tenants_.find(task.tenant);
  return found == tenants_.end() ? nullptr
                                 : found->second.lanes.RequirementsOf({task.job, task.number});
}

bool Queue::has_work(const std::string& tenant) const {
  const auto found = tenants_.find(tenant);
  return found != tenants_.end() && RankOf(tenant, found->second).has_value();
}

void Queue::Started(const std::string& tenant, Priority priority, bool hosted) {
  AdjustRunning(tenant, priority, hosted, +1);
}

void Queue::Stopped(const std::string& tenant, Priority priority, bool hosted) {
  AdjustRunning(tenant, priority, hosted, -1);
}

void Queue::SetConcurrencyLimits(const std::string& tenant, ConcurrencyLimits limits) {
  Update(tenant, [limits](Tenant& state) { state.limits = limits; });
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
  for (const auto& [name, tenant] : tenants_) tenant.lanes.AddTasksByPool(backlog);
  return backlog;
}

std::map<std::string, Load> Queue::Loads() const {
  std::map<std::string, Load> loads;
  for (const auto& [name, tenant] : tenants_) {
    const Load load = {.running = tenant.running,
                       .waiting = static_cast<int>(tenant.lanes.tasks())};
    if (load.running + load.waiting > 0) loads.emplace(name, load);
  }
  return loads;
}

void Queue::AdjustRunning(const std::string& tenant, Priority priority, bool hosted, int change) {
  Update(tenant, [&](Tenant& state) {
    state.running += change;
    if (priority == Priority::kWeekly) state.running_weekly += change;
    if (hosted) state.running_hosted += change;
  });
}

std::optional<Queue::Choice> Queue::ChooseWithinTenant(const std::string& tenant,
                                                       const Offer& offer) const {
  const auto found = tenants_.find(tenant);
  if (found == tenants_.end()) return std::nullopt;

  for (const Priority priority : kPriorities) {
    if (!found->second.Admits(priority)) continue;
    if (const auto task_key = found->second.lanes.Find(offer, tenant, priority)) {
      return Choice{priority, {tenant, task_key->first, task_key->second}};
    }
  }
  return std::nullopt;
}

// `ranks_` orders tenants by their highest-priority waiting task, but this runner may not match
// that task. If it matches only a tenant's weekly tasks, the tenant is ranked here as if it had
// only weekly work.
std::optional<Queue::Choice> Queue::ChooseAcrossTenants(const Offer& offer) const {
  std::optional<Choice> fairest;
  Rank best_rank;
  for (const Rank& rank : ranks_) {
    if (fairest && best_rank < rank) break;
    std::optional<Choice> choice = ChooseWithinTenant(std::get<std::string>(rank), offer);
    if (!choice) continue;
    Rank rank_for_offer = rank;
    std::get<bool>(rank_for_offer) = choice->priority == Priority::kWeekly;
    if (!fairest || rank_for_offer < best_rank) {
      fairest = std::move(choice);
      best_rank = std::move(rank_for_offer);
    }
  }
  return fairest;
}

}  // namespace faultline::scheduler
