// Which runner may take which task.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/capabilities.h"
#include "scheduler/repositories.h"

namespace faultline::scheduler {

enum class Priority { kGuard, kInteractive, kWeekly };
inline constexpr std::array kPriorities = {Priority::kGuard, Priority::kInteractive,
                                           Priority::kWeekly};

// A task that has been declined this often is offered to no further runner.
inline constexpr std::size_t kMaxDeclines = 64;

// What a task asks of a runner.
struct Requirements {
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
  std::string avoided_runner;
  // As Repositories takes it. Empty: none.
  std::string repository;
  // Any declared folder will do for `repository`.
  bool any_folder = false;
  // The keys of the offers that have declined the task. Sorted.
  std::vector<std::string> declined_by;

  auto operator<=>(const Requirements&) const = default;
};

// How far Queue has searched for one offer. It stays true for as long as the offer is unchanged.
struct SearchState {
  // By tenant and priority: the offer meets no lane before this place.
  std::map<std::pair<std::string, Priority>, uint64_t> resume_at;
  // The last search stopped at its limit, so another may find more.
  bool hit_lane_limit = false;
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
  Repositories repositories;
  // For Needs::declined_by. One key is this process's, and one is shared by all that declare the
  // same repositories.
  std::string session_key;
  std::string repositories_key;

  mutable SearchState search;

  bool hosted() const { return tenant.empty(); }
};

// The first reason why an offer does not do for a task, from the furthest miss to the nearest.
enum class Mismatch {
  kOtherOwner,
  kHosted,
  kPool,
  kLabels,
  kRepository,
  kCapabilities,
  kDeclined,
  kAvoided,
  kNone
};

Mismatch Match(const Offer& offer, const std::string& tenant, const Requirements& requirements);

}  // namespace faultline::scheduler
