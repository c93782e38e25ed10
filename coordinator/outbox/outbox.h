// The transactional outbox: a stored queue of the messages that the coordinator has to send. An
// entry is added in the same batch as the change that causes it, so both are committed or neither
// is. Nothing here does I/O. OutboxDispatcher sends the entries.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

// A queue within the outbox. Its entries are sent one at a time, in order. Lanes do not wait for
// each other.
struct Lane {
  std::string tenant;
  // Selects the Sender for the lane's entries. Lower-case letters and hyphens.
  std::string channel;
  // Any text, such as a receiver's id.
  std::string key;
};

inline constexpr uint32_t kMaxEntriesPerLane = 1000;
inline constexpr uint32_t kMaxEntriesPerTenant = 50'000;
// An entry that is this old is dropped after its next failed attempt.
inline constexpr absl::Duration kMaxOutboxEntryAge = absl::Hours(72);

// Appends an entry to the lane. Returns false, and changes nothing, if the lane or the tenant has
// too many entries.
absl::StatusOr<bool> Enqueue(Batch& batch, const Lane& lane, std::string payload);

// Deletes the lane's entries. An attempt in progress continues, but its result is not recorded.
absl::Status DiscardLane(Batch& batch, const Lane& lane);

// Makes the lane's first entry due now, if it is waiting for a retry.
absl::Status RetryLaneNow(Batch& batch, const Lane& lane);

// One attempt to send one entry.
struct Delivery {
  Lane lane;
  // The entry's number, which is unique within the tenant and the same in every attempt.
  uint64_t number = 0;
  std::string payload;
  // Counted from 1.
  uint32_t attempt = 1;
  // If true, the entry is dropped even if the sender asks for a retry.
  bool last_attempt = false;
};

// How an attempt ended.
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
  // Goes to the operator's log, so it must not contain a secret.
  std::string problem;
  // The earliest wall-clock time of the retry. It applies if it is later than the usual backoff,
  // but a retry never waits more than a day.
  absl::Time not_before = absl::InfinitePast();
  // If set, this callback runs in the batch that records this result. It should fail only if the
  // store does.
  RecordEvent record;
};

// Makes one attempt. It is called outside the event loop, on several threads at once, and should
// return soon after a stop is requested. Delivery is at least once: after a crash, a sender may be
// given an entry that it has already sent.
using Sender = std::function<DeliveryResult(const Delivery&, const Reader& store,
                                            const std::stop_token& stop)>;

// Only OutboxDispatcher uses the declarations below.

// The attempt that a lane's first entry needs next.
struct NextDelivery {
  Delivery delivery;
  // The time until the attempt is due. Zero or negative if it is due now.
  absl::Duration wait;
};

// Returns the next attempt of the lane with this store key. Returns nullopt if the lane is empty or
// its tenant is not active.
absl::StatusOr<std::optional<NextDelivery>> PeekLane(const Reader& snapshot,
                                                     const std::string& lane_key, absl::Time now);

// Deletes the entry, or schedules its retry. `jitter` is a random number from 0 to 1.
absl::Status RecordDeliveryResult(const Delivery& delivery, const DeliveryResult& result,
                                  double jitter, Batch& batch);

}  // namespace faultline::coordinator
