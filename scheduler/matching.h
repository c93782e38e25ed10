// Which runner may take which task.
#pragma once

#include <compare>
#include <string>
#include <vector>

namespace faultline::scheduler {

// What a task asks of a runner.
struct Needs {
  // Sorted.
  std::vector<std::string> capabilities;
  // Empty: any runner that is not dedicated.
  std::string runner;

  auto operator<=>(const Needs&) const = default;
};

// What a runner can do, and for whom.
struct Offer {
  std::string runner;
  // Empty: every tenant.
  std::string tenant;
  // Sorted.
  std::vector<std::string> capabilities;
  // It takes only tasks that name it.
  bool dedicated = false;
};

bool Meets(const Offer& offer, const Needs& needs);

}  // namespace faultline::scheduler
