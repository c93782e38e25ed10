// Decides which runner may take which task.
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

// Highest first: checks on pull requests, jobs that users wait for, and scheduled jobs.
enum class Priority { kGuard, kInteractive, kWeekly };
inline constexpr std::array kPriorities = {Priority::kGuard, Priority::kInteractive,
                                           Priority::kWeekly};

// A task that has been declined this often is offered to no further runner.
inline constexpr std::size_t kMaxDeclines = 64;

// What a task requires of a runner.
struct Requirements {
  Priority priority = Priority::kInteractive;
  Capabilities capabilities;
  // Sorted.
  std::vector<std::string> labels;
  // Empty: any pool.
  std::string pool;
  bool self_hosted_only = false;
  // The id of the only session (one runner process) that may take the task. If empty, any session
  // may, unless its offer has `dedicated` set.
  std::string session;
  // The runner on which the last attempt failed. It does not get the task while this is set.
  std::string avoided_runner;
  // The repository's address, normalized as the class Repositories requires. Empty if the task has
  // no repository.
  std::string repository;
  // If true, `repository` is ignored, and a runner matches if it may read repositories from at
  // least one local folder.
  bool any_folder = false;
  // The runners that have declined the task (handed it back as one that they cannot do), each as an
  // Offer::session_key or an Offer::repositories_key. Sorted.
  std::vector<std::string> declined_by;

  auto operator<=>(const Requirements&) const = default;
};

// How far Queue has searched for a task that matches one Offer, so that its next search can resume
// there. The state is valid as long as the offer is unchanged.
struct SearchState {
  // The queue is a sequence of lanes, each a group of tasks with equal requirements. For each
  // tenant and priority, this is the position before which no lane matches the offer.
  std::map<std::pair<std::string, Priority>, uint64_t> resume_at;
  // True if the last search stopped at its limit of lanes, so that another search may find a task.
  bool hit_lane_limit = false;
};

// What one runner process can do, and which tenant it serves.
struct Offer {
  std::string runner;
  std::string session;
  // Empty for a hosted runner, which serves every tenant.
  std::string tenant;
  std::string pool;
  Capabilities capabilities;
  // Sorted.
  std::vector<std::string> labels;
  // If true, the runner takes only tasks that name its session.
  bool dedicated = false;
  Repositories repositories;
  // The keys for Requirements::declined_by. `session_key` identifies this process. All runners that
  // declare the same repositories share `repositories_key`.
  std::string session_key;
  std::string repositories_key;

  mutable SearchState search;

  bool hosted() const { return tenant.empty(); }
};

// The reasons why an offer does not match a task, in the order in which Match checks them. A later
// value is closer to a match.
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

// Returns the first reason why the offer does not match, or kNone if it matches.
Mismatch Match(const Offer& offer, const std::string& tenant, const Requirements& requirements);

}  // namespace faultline::scheduler
