// The fair queue of waiting tasks.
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

// The maximum number of a tenant's tasks that may run at once.
struct ConcurrencyLimits {
  int tasks = std::numeric_limits<int>::max();
  int weekly_tasks = std::numeric_limits<int>::max();
};

// The numbers of a tenant's running and waiting tasks.
struct Load {
  int running = 0;
  int waiting = 0;
};

// The tasks that wait for a runner.
//
// The tenant with the fewest tasks on hosted runners (shared by all tenants) goes first, tenants
// that tie take turns, and weekly (scheduled) work comes last. A tenant's own tasks are ordered by
// priority, and then by the age of the job.
class Queue {
 public:
  void Add(const TaskId& task, const Requirements& requirements);

  // Does nothing if the task is not waiting.
  void Remove(const TaskId& task);

  // Removes and returns the next task that matches the runner's offer and is within its tenant's
  // limits. Searches a bounded number of each tenant's lanes (groups of tasks with equal
  // requirements), and sets `offer.search.hit_lane_limit` if another call would search further.
  std::optional<TaskId> Take(const Offer& offer);

  // Returns null if the task is not waiting. Any change to the queue invalidates the pointer.
  const Requirements* RequirementsOf(const TaskId& task) const;

  void SetConcurrencyLimits(const std::string& tenant, ConcurrencyLimits limits);
  // Returns true if the tenant's limits allow another running task of this priority.
  bool Admits(const std::string& tenant, Priority priority) const;

  // Call these when a task starts and stops running, to keep the tenant's counts.
  void Started(const std::string& tenant, Priority priority, bool hosted = true);
  void Stopped(const std::string& tenant, Priority priority, bool hosted = true);
  int running(const std::string& tenant) const;

  // Returns true if any waiting task is within its tenant's limits.
  bool has_work() const { return !ranks_.empty(); }
  bool has_work(const std::string& tenant) const;

  // Returns the number of waiting tasks for each pool that they require.
  std::map<std::string, std::size_t> Backlog() const;

  // Returns the load of each tenant that has any tasks.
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

  // A tenant's sort key: whether it has only weekly work, its tasks on hosted runners, when it was
  // last served, and its name. The lowest goes first.
  using Rank = std::tuple<bool, int, uint64_t, std::string>;
  static std::optional<Rank> RankOf(const std::string& name, const Tenant& tenant);

  // Applies `change` to the tenant, and updates its entry in `ranks_`.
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
  // The ranks of the tenants that could start a task.
  std::set<Rank> ranks_;
  // Counts the tasks that hosted runners have taken. A tenant's `last_served` is its value at that
  // tenant's latest turn.
  uint64_t served_ = 0;
  // The last sequence number that was given to Lanes, which orders lanes by these numbers.
  uint64_t last_place_ = 0;
};

}  // namespace faultline::scheduler
