// Which runner may take which task.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "common/capabilities.h"

namespace faultline::scheduler {

enum class Priority { kGuard, kInteractive, kWeekly };

// What a task asks of a runner.
struct Needs {
  Priority priority = Priority::kInteractive;
  Capabilities capabilities;
  // Sorted.
  std::vector<std::string> labels;
  // Empty: any.
  std::string pool;
  bool self_hosted_only = false;
  // Empty: any session that is not dedicated.
  std::string session;
  // A runner on which the task has just come to grief.
  std::string shunned_runner;

  auto operator<=>(const Needs&) const = default;
};

// What one process of a runner can do, and for whom.
struct Offer {
  std::string runner;
  std::string session;
  // Empty for a hosted runner, which serves every tenant.
  std::string tenant;
  std::string pool;
  Capabilities capabilities;
  // Sorted.
  std::vector<std::string> labels;
  // It takes only tasks that name its session.
  bool dedicated = false;

  bool hosted() const { return tenant.empty(); }
};

// The first reason why an offer does not do for a task, from the furthest miss to the nearest.
enum class Mismatch { kNotOurs, kHosted, kPool, kLabels, kCapabilities, kShunned, kNone };

Mismatch Match(const Offer& offer, const std::string& tenant, const Needs& needs);

}  // namespace faultline::scheduler
