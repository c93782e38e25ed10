#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "coordinator/store/keys.h"

namespace faultline::coordinator {

// The jobs that are waiting for a replay in the background. A job's plan is the function that
// computes its next tasks or its verdict, and a replay runs that function again on all the job's
// results so far. Each tenant runs one replay at a time, so a slow replay delays only that tenant.
class ReplayQueue {
 public:
  // Queues the job, unless it is queued already. A job that is being replayed is queued again.
  void Add(const JobId& job);

  // True if the job is queued or being replayed.
  bool Contains(const JobId& job) const;

  // Dequeues the oldest job of a tenant that has no replay running. Finish must be called for it.
  std::optional<JobId> Start();
  void Finish(const JobId& job);

  bool CanStart() const { return !ready_.empty(); }

 private:
  struct Tenant {
    std::deque<uint64_t> oldest_first;
    std::optional<uint64_t> running;
  };

  std::map<std::string, Tenant> tenants_;
  std::set<JobId> waiting_;
  // The tenants that have a queued job and no replay running.
  std::set<std::string> ready_;
};

}  // namespace faultline::coordinator
