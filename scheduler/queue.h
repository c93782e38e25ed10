#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "scheduler/matching.h"
#include "scheduler/task_id.h"

namespace faultline::scheduler {

// The tasks that wait for a runner. The tenant with the least running work goes first, tenants that
// tie take turns, and within a tenant the oldest job goes first.
class Queue {
 public:
  void Add(const TaskId& task, const Needs& needs);

  // Does nothing if the task is not waiting.
  void Remove(const TaskId& task);

  // Removes and returns the next task that the offer meets.
  std::optional<TaskId> Take(const Offer& offer);

  // Keeps count of each tenant's running work.
  void Started(const std::string& tenant) { AdjustRunning(tenant, +1); }
  void Stopped(const std::string& tenant) { AdjustRunning(tenant, -1); }
  int running(const std::string& tenant) const;

  bool empty() const { return turns_.empty(); }

 private:
  // A task without its tenant.
  using Ticket = std::pair<uint64_t, uint32_t>;

  struct Tenant {
    // Tasks with equal needs share a lane, so matching costs one check a lane. None is empty.
    std::map<Needs, std::set<Ticket>> lanes;
    int running = 0;
    uint64_t last_served = 0;
  };

  using Turn = std::tuple<int, uint64_t, std::string>;

  // Changes a tenant and keeps its place in `turns_` true.
  template <typename Change>
  void Update(const std::string& name, Change change);

  void AdjustRunning(const std::string& tenant, int change);
  std::optional<TaskId> First(const std::string& tenant, const Offer& offer) const;

  std::map<std::string, Tenant> tenants_;
  // The tenants with waiting tasks, in the order of their claims.
  std::set<Turn> turns_;
  uint64_t served_ = 0;
};

}  // namespace faultline::scheduler
