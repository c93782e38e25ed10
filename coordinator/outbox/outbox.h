// What the coordinator has yet to tell the outside world. An entry is added in the batch of its
// cause, so it is on disk exactly if that is. This part is pure: courier/ does the sending.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

// The entries of one lane go out one at a time, in order. Lanes do not wait for each other.
struct Lane {
  std::string tenant;
  // Names the Sender that sends them. Lower-case letters and hyphens.
  std::string channel;
  // Any text, such as a receiver's id.
  std::string key;
};

inline constexpr uint32_t kMaxEntriesPerLane = 1000;
inline constexpr uint32_t kMaxEntriesPerTenant = 50'000;
// An entry of this age is given up when an attempt at it fails.
inline constexpr absl::Duration kMaxOutboxEntryAge = absl::Hours(72);

// False, with nothing changed, if the lane or the tenant has too many entries.
absl::StatusOr<bool> Enqueue(Batch& batch, const Lane& lane, std::string payload);

// Drops the lane's entries. An attempt that is under way goes on, but nothing is recorded of it.
absl::Status DiscardLane(Batch& batch, const Lane& lane);

// Ends the lane's wait for a retry.
absl::Status RetryLaneNow(Batch& batch, const Lane& lane);

// One attempt at one entry.
struct Delivery {
  Lane lane;
  // Unique within the tenant, and the same at every attempt.
  uint64_t number = 0;
  std::string payload;
  // Counted from 1.
  uint32_t attempt = 1;
  // No retry will follow, even if one is asked for.
  bool last_attempt = false;
};

struct DeliveryResult {
  enum class Outcome { kDone, kRetry, kGiveUp };

  static DeliveryResult Done() { return {.outcome = Outcome::kDone}; }
  static DeliveryResult Retry(std::string problem, absl::Time not_before = absl::InfinitePast()) {
    return {.outcome = Outcome::kRetry, .problem = std::move(problem), .not_before = not_before};
  }
  static DeliveryResult GiveUp(std::string problem) {
    return {.outcome = Outcome::kGiveUp, .problem = std::move(problem)};
  }

  Outcome outcome = Outcome::kDone;
  // For the operator's log, so it must hold no secret.
  std::string problem;
  // On the wall clock. It can lengthen the back-off, up to a day.
  absl::Time not_before = absl::InfinitePast();
  // If set, it runs in the batch that books this receipt. An error means that the store failed.
  RecordEvent record;
};

// Makes one attempt, outside the loop and on several threads at once. It should end soon after a
// stop. Delivery is at least once: after a crash it may be given an entry that it has sent.
using Sender = std::function<DeliveryResult(const Delivery&, const Reader& store,
                                            const std::stop_token& stop)>;

// The rest is for the courier.

struct NextDelivery {
  Delivery delivery;
  // Not positive if it is due.
  absl::Duration wait;
};

// For the lane under this key. Nothing if it is empty, or its tenant is not active.
absl::StatusOr<std::optional<NextDelivery>> PeekLane(const Reader& snapshot,
                                                     const std::string& lane_key, absl::Time now);

// Removes the entry, or sets the time of its retry. `jitter` is from 0 to 1.
absl::Status RecordDeliveryResult(const Delivery& delivery, const DeliveryResult& result,
                                  double jitter, Batch& batch);

}  // namespace faultline::coordinator
