#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "coordinator/store/keys.h"

namespace faultline::coordinator {

// The jobs whose plans wait to be replayed outside the loop. A tenant has one such replay at a
// time, so a slow one holds up that tenant alone.
class ReplayQueue {
 public:
  // Does nothing if the job waits already. One that is being replayed waits to be replayed again.
  void Add(const JobId& job);

  // Whether the job waits or is being replayed.
  bool Contains(const JobId& job) const;

  // The next job of a tenant that has no replay under way. Finish must follow.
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
  // The tenants with a job that waits and none that is being replayed.
  std::set<std::string> ready_;
};

}  // namespace faultline::coordinator
