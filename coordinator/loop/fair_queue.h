#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "coordinator/core/effects.h"

namespace faultline::coordinator {

// The events that wait for the loop, by tenant. While several tenants are calling, each gets a
// bounded share of the loop's time, and one that has used its share waits. A tenant that is alone
// never does. Times are on the steady clock. Not thread-safe.
//
// The coordinator's own events have no tenant. They and those of hosted runners, which work for all
// tenants, never wait.
class FairQueue {
 public:
  struct Entry {
    Event event;
    absl::Time arrival;
  };

  struct Lane {
    std::string tenant;
    // Oldest first.
    std::deque<Entry> events;
    // Once its events have taken this long in a turn, the rest are put back.
    absl::Duration time_slice;
  };

  void Push(const std::string& tenant, Event event, absl::Time now);

  // When Take will return something. In the past if it would now, and infinite if nothing waits.
  absl::Time NextTime() const;

  // Removes the events of each tenant that need not wait.
  std::vector<Lane> Take(absl::Time now);

  // Puts events that were not run in front of their tenant's newer ones.
  void PutBack(Lane lane);

  // Counts what one turn spent on the tenant against its share.
  void Charge(const std::string& tenant, absl::Duration spent, absl::Time now);

 private:
  struct Caller {
    std::string tenant;
    absl::Time time = absl::InfinitePast();
  };

  // When a tenant will have waited off the time that it was charged, at each price.
  struct Debt {
    absl::Time at_base_price = absl::InfinitePast();
    absl::Time at_full_price = absl::InfinitePast();
  };

  // Until when another tenant than this one counts as calling.
  absl::Time ContendedUntil(const std::string& tenant) const;
  absl::Time ReadyTime(const std::string& tenant, const Entry& oldest) const;

  std::map<std::string, std::deque<Entry>> waiting_;
  absl::flat_hash_map<std::string, Debt> debts_;
  // The last two tenants that called.
  Caller latest_;
  Caller before_latest_;
};

}  // namespace faultline::coordinator
