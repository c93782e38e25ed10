#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>

namespace faultline::coordinator {

// The capacity of the connected runners and the demand on it, at one moment. Runners that take no
// work, such as draining ones, are not counted. A slot is a runner's capacity for one task.
struct FleetLoad {
  struct Pool {
    int runners = 0;
    int slots = 0;
    int busy_slots = 0;
  };
  struct Tenant {
    // The slots of the tenant's own runners.
    int slots = 0;
    int running_tasks = 0;
    int waiting_tasks = 0;
  };

  // Keyed by the pool's name and whether it is hosted (shared by all tenants).
  std::map<std::pair<std::string, bool>, Pool> pools;
  // The number of waiting tasks, keyed by the pool that they require.
  std::map<std::string, std::size_t> backlog;
  // Keyed by tenant. The empty key holds the slots of hosted runners.
  std::map<std::string, Tenant> tenants;
};

}  // namespace faultline::coordinator
