#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>

#include "scheduler/lanes.h"
#include "scheduler/matching.h"
#include "scheduler/task_id.h"

namespace faultline::scheduler {

// How much of a tenant's work may run at once.
struct ConcurrencyLimits {
  int tasks = std::numeric_limits<int>::max();
  int weekly_tasks = std::numeric_limits<int>::max();
};

// How many of a tenant's tasks there are.
struct Load {
  int running = 0;
  int waiting = 0;
};

// The tasks that wait for a runner.
//
// Between tenants, the one with the least work on hosted runners goes first, those that tie take
// turns, and weekly work comes last. Within a tenant it goes by priority, then by age of job.
class Queue {
 public:
  void Add(const TaskId& task, const Requirements& requirements);

  // Does nothing if the task is not waiting.
  void Remove(const TaskId& task);

  // Removes and returns the next task that the offer meets and that its tenant's allowance admits.
  // It looks at a bounded part of each tenant's tasks, and sets `offer.search.hit_lane_limit` if
  // another call would look further.
  std::optional<TaskId> Take(const Offer& offer);

  // Null if the task is not waiting. Any change to the queue invalidates it.
  const Requirements* RequirementsOf(const TaskId& task) const;

  void SetConcurrencyLimits(const std::string& tenant, ConcurrencyLimits limits);
  bool Admits(const std::string& tenant, Priority priority) const;

  // Keeps count of each tenant's running work.
  void Started(const std::string& tenant, Priority priority, bool hosted = true);
  void Stopped(const std::string& tenant, Priority priority, bool hosted = true);
  int running(const std::string& tenant) const;

  // Whether any runner at all could be given a task now.
  bool has_work() const { return !ranks_.empty(); }
  bool has_work(const std::string& tenant) const;

  // The number of waiting tasks, by the pool that they ask for.
  std::map<std::string, std::size_t> Backlog() const;

  // Of each tenant that has any tasks.
  std::map<std::string, Load> Loads() const;

 private:
  struct Tenant {
    Lanes lanes;
    ConcurrencyLimits limits;
    int running = 0;
    int running_weekly = 0;
    int running_hosted = 0;
    uint64_t last_served = 0;

    bool Admits(Priority priority) const;
  };

  // Only weekly work, tasks on hosted runners, when last served, name.
  using Rank = std::tuple<bool, int, uint64_t, std::string>;
  static std::optional<Rank> RankOf(const std::string& name, const Tenant& tenant);

  // Changes a tenant and keeps its place in `ranks_` true.
  template <typename Change>
  void Update(const std::string& name, Change change);

  struct Choice {
    Priority priority;
    TaskId task;
  };

  void AdjustRunning(const std::string& tenant, Priority priority, bool hosted, int change);
  std::optional<Choice> ChooseWithinTenant(const std::string& tenant, const Offer& offer) const;
  std::optional<Choice> ChooseAcrossTenants(const Offer& offer) const;

  std::unordered_map<std::string, Tenant> tenants_;
  // The tenants that could start a task, in the order of their claims.
  std::set<Rank> ranks_;
  uint64_t served_ = 0;
  uint64_t last_place_ = 0;
};

}  // namespace faultline::scheduler
